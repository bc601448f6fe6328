/* Whose code a frame is, what to call it, and which frame of a stack answers "where?". */
#ifndef ANALYSIS_CODE_H
#define ANALYSIS_CODE_H

#include "analysis/fact.h"
#include "analysis/stack.h"

/* A method in the high half and a line in the low one; 0 if unknown. */
typedef uint64_t site;

static inline site site_at(uint32_t method, int32_t line)
{
    return (uint64_t)method << 32 | (uint32_t)MAX(line, 0);
}

static inline uint32_t site_method(site place)
{
    return place >> 32;
}

static inline uint32_t site_line(site place)
{
    return (uint32_t)place;
}

/* So many parts of a package tell libraries apart: org.apache.catalina, org.apache.tomcat. */
enum { LIBRARY_PARTS = 3 };

/* `prefixes` ends in NULL. */
bool has_any_prefix(const char *text, const char *const *prefixes);

/* These names are interned in the model. */
const char *code_method_name(struct model *model, uint32_t id); /* com.shop.Order.parse */
const char *code_site_name(struct model *model, site place);    /* com.shop.Order.parse:31 */
const char *code_frame_name(struct model *model, const struct frame *frame); /* the same */
/* At most `max_parts` of a class's package: org.hibernate.boot. */
const char *code_package(struct model *model, const char *class_name, int max_parts);

/* Of a fact's subject. */
const char *code_class_name(const struct model *model, uint32_t subject);

/* The tail of a class's or site's name, without the package: Order.parse:31. */
const char *code_short(const char *name);

enum code_owner code_owner(struct model *model, const struct frame *frame);
enum code_owner code_method_owner(struct model *model, uint32_t method);

static inline const struct frame *code_frame(const struct model *model, const struct stack *stack,
                                             uint32_t index)
{
    return recording_frame(model->recording, stack->frame_ids[index]);
}

/* The site of a frame; 0 past the end of the stack. */
site code_site(const struct model *model, uint32_t stack, uint32_t index);

/* Indexes of frames in a stack, counted from the innermost. */
struct origin {
    uint32_t top;    /* the first Java frame, past the thrown class's constructors */
    uint32_t caller; /* from there, the first outside the JDK; else `top` */
    uint32_t own;    /* the first of the user's own; else `caller` */
};

/* `thrown_class` is 0 for any stack but an exception's. */
struct origin code_origin(struct model *model, uint32_t stack, uint32_t thrown_class);

/* A fact's class if it is a thrown one, else 0. */
static inline uint32_t fact_thrown_class(const struct fact *fact)
{
    return fact->kind == FACT_EXCEPTION || fact->kind == FACT_EVENT ? fact->subject : 0;
}

/* The depth that a fact states, or else its stack's Java frames. */
uint32_t code_depth(struct model *model, const struct fact *fact);

#endif
