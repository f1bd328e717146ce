// Drives the CRFsuite inside python-crfsuite's extension, with no interpreter running.
//
//   crfsuite train ITEMS MODEL ALGORITHM CUTOFF_SECONDS [SETTING=VALUE...]
//   crfsuite tag ITEMS MODEL [LABELS]
//
// ITEMS has a label and its attributes on each line, between tabs, and a blank line
// after each sequence. The log goes to standard error, and the cost to standard output.
// Without LABELS, nothing is written and the clock starts once the model is open.
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "crfsuite_abi.h"

static double start;
static long idle_kb;

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) err(1, "%s", path);
    return file;
}

static long peak_kb(void) {
    FILE *status = open_file("/proc/self/status", "r");
    char line[256];
    long kb = 0;
    while (fgets(line, sizeof line, status)) sscanf(line, "VmHWM: %ld", &kb);
    fclose(status);
    return kb;
}

// The extension needs libpython to link, so what was spent before main is left out.
static _Noreturn void finish(bool cut_off) {
    double seconds = now() - start;
    printf("{\"seconds\": %f, \"peakKB\": %ld, \"cutOff\": %s}\n", seconds, peak_kb() - idle_kb,
           cut_off ? "true" : "false");
    exit(0);
}

static int log_message(void *cutoff_seconds, const char *format, va_list arguments) {
    vfprintf(stderr, format, arguments);
    double cutoff = *(double *)cutoff_seconds;
    if (cutoff > 0 && now() - start > cutoff) finish(true);
    return 0;
}

// Without labels, as in tagging, attributes are looked up rather than added.
static bool read_sequence(FILE *items, Dictionary *attributes, Dictionary *labels, Sequence *sequence) {
    static char *line;
    static size_t capacity;
    crfsuite_instance_init(sequence);
    for (ssize_t length; (length = getline(&line, &capacity, items)) > 1;) {
        line[length - 1] = '\0';
        char *rest = line, *label = strsep(&rest, "\t");
        Item item;
        crfsuite_item_init(&item);
        while (rest) {
            char *name = strsep(&rest, "\t");
            Attribute attribute = {(labels ? attributes->intern : attributes->find)(attributes, name), 1};
            if (attribute.id >= 0) crfsuite_item_append_attribute(&item, &attribute);
        }
        crfsuite_instance_append(sequence, &item, labels ? labels->intern(labels, label) : 0);
        crfsuite_item_finish(&item);
    }
    return sequence->length > 0;
}

static void train(FILE *items, const char *model_path, const char *algorithm, double cutoff, char **assignments) {
    char kind[64];
    snprintf(kind, sizeof kind, "train/crf1d/%s", algorithm);
    Trainer *trainer;
    if (!crfsuite_create_instance(kind, &trainer)) errx(2, "unknown algorithm %s", algorithm);
    Settings *settings = trainer->settings(trainer);
    for (; *assignments; assignments++) {
        char *value = *assignments, *name = strsep(&value, "=");
        if (!value || settings->set(settings, name, value)) errx(2, "bad setting %s", name);
    }
    trainer->set_logger(trainer, &cutoff, log_message);

    Dataset data;
    crfsuite_data_init(&data);
    crfsuite_create_instance("dictionary", &data.attributes);
    crfsuite_create_instance("dictionary", &data.labels);
    for (Sequence s; read_sequence(items, data.attributes, data.labels, &s); crfsuite_instance_finish(&s))
        crfsuite_data_append(&data, &s);
    if (trainer->train(trainer, &data, model_path, -1)) errx(1, "training failed");
}

static void tag(FILE *items, const char *model_path, const char *output_path) {
    Model *model;
    if (crfsuite_create_instance_from_file(model_path, &model)) errx(1, "cannot open %s", model_path);
    Tagger *tagger;
    Dictionary *attributes, *labels;
    model->tagger(model, &tagger);
    model->attributes(model, &attributes);
    model->labels(model, &labels);

    FILE *output = output_path ? open_file(output_path, "w") : NULL;
    if (!output) start = now();
    for (Sequence s; read_sequence(items, attributes, NULL, &s); crfsuite_instance_finish(&s)) {
        double score;
        if (tagger->set(tagger, &s) || tagger->viterbi(tagger, s.labels, &score)) errx(1, "tagging failed");
        if (!output) continue;
        for (int t = 0; t < s.length; t++) {
            const char *name;
            labels->name(labels, s.labels[t], &name);
            fputs(name, output);
            putc('\n', output);
        }
        putc('\n', output);
    }
    if (output && fclose(output)) err(1, "%s", output_path);
}

int main(int argc, char **argv) {
    idle_kb = peak_kb();
    start = now();
    if (argc >= 6 && !strcmp(argv[1], "train"))
        train(open_file(argv[2], "r"), argv[3], argv[4], atof(argv[5]), argv + 6);
    else if ((argc == 4 || argc == 5) && !strcmp(argv[1], "tag"))
        tag(open_file(argv[2], "r"), argv[3], argv[4]);
    else
        errx(2, "usage: train ITEMS MODEL ALGORITHM CUTOFF_SECONDS [SETTING=VALUE...] | tag ITEMS MODEL [LABELS]");
    finish(false);
}
