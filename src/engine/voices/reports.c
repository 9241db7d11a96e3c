#include "engine/voices/reports.h"

#include "base/bits.h"
#include "base/report.h"
#include "engine/voices/orphans.h"

#include <stdlib.h>

static uint64_t take_bits(TOCSIN_ATOMIC(uint64_t) * bits) {
    return TOCSIN_LOAD(bits) ? TOCSIN_EXCHANGE(bits, 0) : 0;
}

static void collect_page(tocsin_voices *voices, tocsin_voice_page *page) {
    tocsin_voice_state *const *states = &voices->by_slot.items[(size_t)page->number * TOCSIN_PAGE_VOICES];
    tocsin_report_entry *report = &voices->reports.items[voices->reports.count];
    /* The ends first, so that no end is ever seen without its start. */
    const uint64_t ended = take_bits(&page->ended), started = take_bits(&page->started);
    for (uint64_t left = started | ended; left; left &= left - 1) {
        const uint32_t index = tocsin_lowest_bit(left);
        const uint32_t slot = page->number * TOCSIN_PAGE_VOICES + index;
        tocsin_voice_state *voice = states[index];
        if (started >> index & 1) {
            const tocsin_voice_report *start = &page->starts[index].report;
            voice->started_frame = start->frame;
            *report++ = (tocsin_report_entry){voice, start->frame, start->block_frame, voice->serial, slot, false};
        }
        if (ended >> index & 1) {
            const tocsin_voice_report *end = &page->ends[index];
            *report++ = (tocsin_report_entry){voice, end->frame, end->block_frame, voice->serial, slot, true};
        }
    }
    voices->reports.count = (size_t)(report - voices->reports.items);
}

/* The order of the slots is chance, and this one is not. */
static inline int compare_reports(const void *first, const void *second) {
    const tocsin_report_entry *a = first, *b = second;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    if (a->serial != b->serial)
        return (int32_t)(a->serial - b->serial) < 0 ? -1 : 1;
    return a->is_end - b->is_end;
}

/* Slots are used again in the reverse of the order in which they were freed, so the reports of one burst of plays
 * often come in order, or reversed. */
static void sort_reports(tocsin_report_entry *reports, size_t count) {
    size_t descents = 0;
    for (size_t i = 1; i < count; i++)
        descents += compare_reports(&reports[i - 1], &reports[i]) > 0;
    if (descents && descents + 1 < count)
        qsort(reports, count, sizeof *reports, compare_reports);
    for (size_t i = 0; descents + 1 == count && i < count / 2; i++) {
        const tocsin_report_entry swapped = reports[i];
        reports[i] = reports[count - 1 - i];
        reports[count - 1 - i] = swapped;
    }
}

void tocsin_reports_collect(tocsin_voices *voices) {
    for (size_t first = 0; first < voices->pages.count; first += 64)
        for (uint64_t left = take_bits(&voices->outbox->mixer->reported_pages[first / 64]); left; left &= left - 1)
            collect_page(voices, &voices->pages.items[first + tocsin_lowest_bit(left)]->mixer);
    sort_reports(voices->reports.items, voices->reports.count);
}

void tocsin_reports_finish(tocsin_voices *voices) {
    size_t kept = 0;
    for (size_t i = 0; i < voices->reports.count; i++) {
        const tocsin_report_entry *report = &voices->reports.items[i];
        if (report->block_frame >= voices->time->now)
            voices->reports.items[kept++] = *report;
        else if (report->voice == &voices->orphan && report->is_end)
            tocsin_orphans_free(voices, report->slot);
    }
    voices->reports.count = kept;
}

size_t tocsin_reports_take_notices(tocsin_voices *voices, tocsin_notice *notices, size_t capacity) {
    tocsin_mixer *mixer = voices->outbox->mixer;
    const uint32_t written = TOCSIN_LOAD(&mixer->notices_written);
    uint32_t read = TOCSIN_LOAD(&mixer->notices_read);
    size_t count = 0;
    for (; read != written && count < capacity; read++) {
        const tocsin_notice *notice = &mixer->notices[read % TOCSIN_NOTICE_SLOTS];
        if (notice->block_frame >= voices->time->now)
            break;
        if (!voices->orphan_count || voices->by_slot.items[notice->slot] != &voices->orphan)
            notices[count++] = *notice;
    }
    TOCSIN_STORE(&mixer->notices_read, read);
    if (TOCSIN_LOAD(&mixer->notices_lost))
        tocsin_report(voices->context, TOCSIN_SEVERITY_WARNING, TOCSIN_NOWHERE,
                      "%u cue and loop events were lost: more than %d came between two updates",
                      TOCSIN_EXCHANGE(&mixer->notices_lost, 0), TOCSIN_NOTICE_SLOTS);
    return count;
}
