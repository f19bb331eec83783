// Loads plimsoll's PJRT library, and runs a function that JAX has exported.
//
//     cargo build --release -p plimsoll-pjrt
//     cc run_export.c -ldl -o run_export
//     ./run_export ../../../target/release/libplimsoll_pjrt.so layer.exported
//
// `make.py` wrote `layer.exported`, which is `relu(w @ x)` for a 2 x 3 matrix `w`.
//
// So as to need no other file, this declares what it uses. A larger program should include
// OpenXLA's `pjrt_c_api.h`, which has every struct and names every function.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Each function takes one struct, which starts with its own size, and returns an error or NULL.
typedef struct { size_t size; void *extensions; } Header;
typedef struct { Header header, version; int major, minor; void *(*functions[])(void *); } Api;

// The functions' places in the table, and the number of the element type.
enum {
    ERROR_MESSAGE = 1, EVENT_DESTROY = 5, EVENT_AWAIT = 8, CLIENT_CREATE = 10, CLIENT_DESTROY = 11,
    CLIENT_COMPILE = 20, BUFFER_FROM_HOST = 22, EXECUTABLE_DESTROY = 50, EXECUTE = 55,
    BUFFER_DESTROY = 58, BUFFER_TO_HOST = 70,
};
enum { F32 = 11 };

static const Api *api;

#define CALL(function, arguments) ((arguments).header.size = sizeof(arguments), call(function, &(arguments)))

static void call(int function, void *arguments) {
    void *error = api->functions[function](arguments);
    if (error == NULL) return;
    struct { Header header; void *error; const char *text; size_t len; } message = {.error = error};
    CALL(ERROR_MESSAGE, message);
    fprintf(stderr, "%.*s\n", (int)message.len, message.text);
    exit(1);
}

// Calls one of the functions that take only an object.
static void call_on(int function, void *object) {
    struct { Header header; void *object; } arguments = {.object = object};
    CALL(function, arguments);
}

static void wait_for(void *event) {
    call_on(EVENT_AWAIT, event);
    call_on(EVENT_DESTROY, event);
}

static void *compile(void *client, const char *path) {
    static char code[1 << 20];
    FILE *file = fopen(path, "rb");
    if (file == NULL) perror(path), exit(1);
    size_t len = fread(code, 1, sizeof code, file);
    fclose(file);

    struct { Header header; char *code; size_t len; const char *format; size_t format_len; } program =
        {{sizeof program, NULL}, code, len, "mlir", 4};
    struct { Header header; void *client, *program, *options; size_t options_len; void *executable; }
        compile = {.client = client, .program = &program};
    CALL(CLIENT_COMPILE, compile);
    return compile.executable;
}

static void *make_buffer(void *client, const float *elements, const int64_t *shape, size_t rank) {
    struct {
        Header header; void *client; const void *elements; int type; const int64_t *shape; size_t rank;
        const int64_t *strides; size_t stride_count; int semantics; void *device, *memory, *layout;
        void *done, *buffer;
    } copy = {.client = client, .elements = elements, .type = F32, .shape = shape, .rank = rank};
    CALL(BUFFER_FROM_HOST, copy);
    wait_for(copy.done);
    return copy.buffer;
}

int main(int count, char **words) {
    if (count != 3) return fprintf(stderr, "usage: run_export LIBRARY EXPORT\n"), 2;
    void *library = dlopen(words[1], RTLD_NOW);
    const Api *(*get_api)(void) = library ? (const Api *(*)(void))dlsym(library, "GetPjrtApi") : NULL;
    if (get_api == NULL) return fprintf(stderr, "%s\n", dlerror()), 1;
    api = get_api();

    struct { Header header; void *options; size_t option_count; void *key_value_store[4], *client; }
        create = {.options = NULL};
    CALL(CLIENT_CREATE, create);
    void *client = create.client, *executable = compile(client, words[2]);

    void *arguments[] = {
        make_buffer(client, (float[]){1, 0, -1, 1, 1, 1}, (int64_t[]){2, 3}, 2),
        make_buffer(client, (float[]){1, 2, 3}, (int64_t[]){3}, 1),
    };
    // There is a list of arguments and a list of results for each device, and one device.
    void *result, **argument_lists[] = {arguments}, **result_lists[] = {&result};
    struct {
        Header header; void *executable, *options, ***argument_lists; size_t devices, argument_count;
        void ***result_lists, *events, *device;
    } run = {.executable = executable, .argument_lists = argument_lists, .devices = 1,
             .argument_count = 2, .result_lists = result_lists};
    CALL(EXECUTE, run);

    float y[2];
    struct { Header header; void *buffer, *layout, *to; size_t room; void *done; } fetch =
        {.buffer = result, .to = y, .room = sizeof y};
    CALL(BUFFER_TO_HOST, fetch);
    wait_for(fetch.done);
    printf("%g %g\n", y[0], y[1]);

    call_on(BUFFER_DESTROY, result);
    call_on(BUFFER_DESTROY, arguments[0]);
    call_on(BUFFER_DESTROY, arguments[1]);
    call_on(EXECUTABLE_DESTROY, executable);
    call_on(CLIENT_DESTROY, client);
}
