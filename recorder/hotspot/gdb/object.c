#include "hotspot/gdb/object.h"

#include "hotspot/frame_rules.h"
#include "hotspot/gdb/interpreter.h"

#include <elf.h>
#include <string.h>

enum { NO_SECTION, TEXT, SYMBOLS, STRINGS, FRAMES, ABBREVIATIONS, INFO, SECTIONS };

static const char *const section_names[SECTIONS] = {
    "", ".text", ".symtab", ".strtab", ".debug_frame", ".debug_abbrev", ".debug_info",
};

static void begin_section(struct emitter *out, Elf64_Shdr *section, uint32_t type)
{
    emit_padding(out);
    section->sh_type = type;
    section->sh_offset = out->size;
}

static void end_section(const struct emitter *out, Elf64_Shdr *section)
{
    section->sh_size = out->size - section->sh_offset;
}

static void write_symbols(struct emitter *out, Elf64_Shdr *sections, const struct routine *first)
{
    begin_section(out, &sections[SYMBOLS], SHT_SYMTAB);
    emit(out, &(Elf64_Sym){0}, sizeof(Elf64_Sym));
    uint32_t name = 1;
    for (const struct routine *routine = first; routine; routine = routine->next) {
        Elf64_Sym symbol = {.st_name = name,
                            .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                            .st_shndx = TEXT,
                            .st_value = routine->begin,
                            .st_size = routine->end - routine->begin};
        emit(out, &symbol, sizeof symbol);
        name += routine->name_bytes;
    }
    end_section(out, &sections[SYMBOLS]);
    sections[SYMBOLS].sh_link = STRINGS;
    sections[SYMBOLS].sh_info = 1; /* the first that is not local */
    sections[SYMBOLS].sh_entsize = sizeof(Elf64_Sym);

    begin_section(out, &sections[STRINGS], SHT_STRTAB);
    emit_text(out, "");
    for (const struct routine *routine = first; routine; routine = routine->next)
        emit(out, routine->description, routine->name_bytes);
    for (int i = TEXT; i < SECTIONS; i++) {
        sections[i].sh_name = out->size - sections[STRINGS].sh_offset;
        emit_text(out, section_names[i]);
    }
    end_section(out, &sections[STRINGS]);
}

static void write_frames(struct emitter *out, Elf64_Shdr *section, const struct routine *first)
{
    enum { VERSION = 1 };
    begin_section(out, section, SHT_PROGBITS);
    struct emitted_length length = emit_length_begin(out, 4);
    emit_fixed(out, UINT32_MAX, 4); /* marks the common entry */
    EMIT(out, VERSION);
    emit_text(out, "");
    frame_rules_common(out);
    emit_padding(out);
    emit_length_end(out, length);

    for (const struct routine *routine = first; routine; routine = routine->next) {
        length = emit_length_begin(out, 4);
        emit_fixed(out, 0, 4); /* the offset of the common entry */
        emit_fixed(out, routine->begin, 8);
        emit_fixed(out, routine->end - routine->begin, 8);
        emit(out, routine->description + routine->name_bytes, routine->bytes - routine->name_bytes);
        emit_padding(out);
        emit_length_end(out, length);
    }
    end_section(out, section);
}

static void write_interpreter(struct emitter *out, Elf64_Shdr *sections, const struct routine *code)
{
    begin_section(out, &sections[ABBREVIATIONS], SHT_PROGBITS);
    gdb_interpreter_abbreviations(out);
    end_section(out, &sections[ABBREVIATIONS]);
    begin_section(out, &sections[INFO], SHT_PROGBITS);
    gdb_interpreter_info(out, (const char *)code->description, code->begin, code->end);
    end_section(out, &sections[INFO]);
}

void gdb_object_write(struct emitter *out, const struct routine *first)
{
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = frame_rules_elf_machine,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = FRAMES + 1,
        .e_shstrndx = STRINGS,
    };
    emit(out, &header, sizeof header);

    Elf64_Shdr sections[SECTIONS] = {
        [TEXT] = {.sh_type = SHT_NOBITS,
                  .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                  .sh_addr = first->begin},
    };
    write_symbols(out, sections, first);
    write_frames(out, &sections[FRAMES], first);
    for (const struct routine *routine = first; routine; routine = routine->next) {
        sections[TEXT].sh_size = routine->end - first->begin;
        if (code_is_interpreter(routine->begin)) {
            write_interpreter(out, sections, routine);
            header.e_shnum = SECTIONS;
        }
    }

    emit_padding(out);
    header.e_shoff = out->size;
    emit(out, sections, header.e_shnum * sizeof *sections);
    if (!out->failed)
        memcpy(out->bytes, &header, sizeof header);
}
