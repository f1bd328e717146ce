// launch REPORT PROGRAM [ARGUMENT...] runs a program and writes its cost to REPORT.
//
// Linux carries ru_maxrss across exec, so a child of the harness would report at
// least the harness's own peak. A child of this small process starts from nothing.
#include <err.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "usage: launch REPORT PROGRAM [ARGUMENT...]");
    double start = now();
    pid_t child = fork();
    if (child < 0) err(1, "fork");
    if (child == 0) {
        execvp(argv[2], argv + 2);
        err(127, "%s", argv[2]);
    }
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0) err(1, "wait4");
    double seconds = now() - start;

    FILE *report = fopen(argv[1], "w");
    if (!report) err(1, "%s", argv[1]);
    fprintf(report, "{\"seconds\": %f, \"peakKB\": %ld}\n", seconds, usage.ru_maxrss);
    if (fclose(report)) err(1, "%s", argv[1]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
