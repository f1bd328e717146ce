// The part of CRFsuite 0.12's binary interface that the driver calls.
// python-crfsuite's extension exports these functions but ships no header.
#include <stdarg.h>

// Every CRFsuite object starts with its state, a reference count and two methods.
#define OBJECT_HEAD void *state; int references; void *counting_methods[2]

typedef struct { int id; double value; } Attribute;
typedef struct { int length, capacity; Attribute *attributes; } Item;
typedef struct { int length, capacity; Item *items; int *labels; double weight; int group; } Sequence;

typedef struct Dictionary {
    OBJECT_HEAD;
    int (*intern)(struct Dictionary *, const char *name);
    int (*find)(struct Dictionary *, const char *name);
    int (*name)(struct Dictionary *, int id, const char **name);
} Dictionary;

typedef struct { int length, capacity; Sequence *sequences; Dictionary *attributes, *labels; } Dataset;

typedef struct Settings {
    OBJECT_HEAD;
    void *listing_methods[2];
    int (*set)(struct Settings *, const char *name, const char *value);
} Settings;

typedef struct Trainer {
    OBJECT_HEAD;
    Settings *(*settings)(struct Trainer *);
    void (*set_logger)(struct Trainer *, void *user, int (*)(void *user, const char *format, va_list));
    int (*train)(struct Trainer *, const Dataset *, const char *model_path, int held_out_group);
} Trainer;

typedef struct Tagger {
    OBJECT_HEAD;
    int (*set)(struct Tagger *, Sequence *);
    void *length_method;
    int (*viterbi)(struct Tagger *, int *labels, double *score);
} Tagger;

typedef struct Model {
    OBJECT_HEAD;
    int (*tagger)(struct Model *, Tagger **);
    int (*labels)(struct Model *, Dictionary **);
    int (*attributes)(struct Model *, Dictionary **);
} Model;

// The first returns 0 on failure, and the second 0 on success.
int crfsuite_create_instance(const char *kind, void *object);
int crfsuite_create_instance_from_file(const char *path, Model **model);

void crfsuite_item_init(Item *);
int crfsuite_item_append_attribute(Item *, const Attribute *);
void crfsuite_item_finish(Item *);
void crfsuite_instance_init(Sequence *);
int crfsuite_instance_append(Sequence *, const Item *, int label);
void crfsuite_instance_finish(Sequence *);
void crfsuite_data_init(Dataset *);
int crfsuite_data_append(Dataset *, const Sequence *);
