#include "hotspot/elf/libraries.h"

#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct library libraries[LIBRARIES_MAX];
static atomic_size_t library_count; /* released after the newest entry is complete */

static pthread_mutex_t refresh_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned long long changes_seen;

struct survey {
    bool changed;
    bool present[LIBRARIES_MAX];
};

static size_t note_padded(size_t bytes)
{
    return (bytes + 3) & ~(size_t)3;
}

static void read_build_id(struct library *library, const Elf64_Phdr *segment)
{
    const uint8_t *notes = (const uint8_t *)(library->bias + segment->p_vaddr);
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= segment->p_filesz;) {
        const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
        size_t content = at + sizeof *note + note_padded(note->n_namesz);
        at = content + note_padded(note->n_descsz);
        if (at <= segment->p_filesz && note->n_type == NT_GNU_BUILD_ID &&
            note->n_namesz == sizeof ELF_NOTE_GNU && note->n_descsz <= sizeof library->build_id &&
            memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            memcpy(library->build_id, notes + content, note->n_descsz);
            library->build_id_bytes = note->n_descsz;
            library->build_id_offset = segment->p_offset + content;
        }
    }
}

static void widen(uintptr_t *low, uintptr_t *high, uintptr_t begin, size_t bytes)
{
    if (!*high || begin < *low)
        *low = begin;
    if (begin + bytes > *high)
        *high = begin + bytes;
}

static bool is_mapped(const struct dl_phdr_info *info, const Elf64_Phdr *part)
{
    for (const Elf64_Phdr *load = info->dlpi_phdr; load < info->dlpi_phdr + info->dlpi_phnum;
         load++)
        if (load->p_type == PT_LOAD && load->p_flags & PF_R && part->p_vaddr >= load->p_vaddr &&
            part->p_vaddr + part->p_filesz <= load->p_vaddr + load->p_filesz)
            return true;
    return false;
}

static void describe(struct library *library, const struct dl_phdr_info *info)
{
    library->bias = info->dlpi_addr;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t begin = library->bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            widen(&library->begin, &library->end, begin, segment->p_memsz);
            if (segment->p_flags & PF_X)
                widen(&library->text_begin, &library->text_end, begin, segment->p_memsz);
        } else if (segment->p_type == PT_NOTE && is_mapped(info, segment)) {
            read_build_id(library, segment);
        } else if (segment->p_type == PT_GNU_EH_FRAME && is_mapped(info, segment) &&
                   segment->p_filesz >= sizeof library->mark) {
            library->eh_frame_hdr = begin;
            library->mark_offset = segment->p_offset;
            memcpy(library->mark, (const void *)begin, sizeof library->mark);
        }
    }
}

static bool is_same(const struct library *a, const struct library *b)
{
    return a->bias == b->bias && a->end == b->end &&
           memcmp(a->mark, b->mark, sizeof a->mark) == 0 &&
           memcmp(a->build_id, b->build_id, sizeof a->build_id) == 0;
}

static bool set_path(struct library *library, const char *loaded_as)
{
    /* The executable is listed without a name, and the vDSO under one that is no path. */
    char *path = *loaded_as ? strdup(loaded_as) : realpath("/proc/self/exe", NULL);
    if (!path && !(path = strdup("executable")))
        return false;
    library->path = path;
    library->name = basename(path);
    return true;
}

static int visit(struct dl_phdr_info *info, size_t size, void *argument)
{
    struct survey *survey = argument;
    if (!survey->changed) {
        if (info->dlpi_adds + info->dlpi_subs == changes_seen)
            return 1;
        changes_seen = info->dlpi_adds + info->dlpi_subs;
        survey->changed = true;
        memset(survey->present, 0, sizeof survey->present);
    }

    struct library found = {0};
    describe(&found, info);
    size_t count = library_count;
    for (size_t i = 0; i < count; i++) {
        if (is_same(&libraries[i], &found) &&
            (!*info->dlpi_name || strcmp(libraries[i].path, info->dlpi_name) == 0)) {
            survey->present[i] = true;
            return 0;
        }
    }
    if (count < LIBRARIES_MAX && found.text_end && set_path(&found, info->dlpi_name)) {
        memcpy(&libraries[count], &found, sizeof found);
        survey->present[count] = true;
        atomic_store_explicit(&library_count, count + 1, memory_order_release);
    }
    return 0;
}

void libraries_refresh(void)
{
    static struct survey survey;
    pthread_mutex_lock(&refresh_lock);
    survey.changed = false;
    dl_iterate_phdr(visit, &survey);
    for (size_t i = 0; survey.changed && i < library_count; i++)
        atomic_store_explicit(&libraries[i].loaded, survey.present[i], memory_order_relaxed);
    pthread_mutex_unlock(&refresh_lock);
}

const struct library *library_at(uintptr_t pc)
{
    size_t count = atomic_load_explicit(&library_count, memory_order_acquire);
    for (const struct library *library = libraries; library < libraries + count; library++) {
        if (pc < library->text_begin || pc >= library->text_end ||
            !atomic_load_explicit(&library->loaded, memory_order_relaxed))
            continue;
        /* Another library may have taken its place since the last refresh. */
        if (!library->eh_frame_hdr ||
            memcmp((const void *)library->eh_frame_hdr, library->mark, sizeof library->mark) == 0)
            return library;
    }
    return NULL;
}

size_t library_number(const struct library *library)
{
    return library - libraries + 1;
}

const struct library *library_numbered(size_t number)
{
    return &libraries[number - 1];
}
