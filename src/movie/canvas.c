#include "movie/canvas.h"

#include "base/memory.h"

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#include <math.h>

/* libswscale writes whole vectors, so rows are aligned and have room after them. */
#define ROW_ALIGNMENT_BYTES 64

static int stride_of(int width) {
    return FFALIGN(width * 4, ROW_ALIGNMENT_BYTES) + ROW_ALIGNMENT_BYTES;
}

void tocsin_canvas_clear(tocsin_canvas *canvas, const tocsin_context *context) {
    sws_freeContext(canvas->converter);
    tocsin_free_aligned(context, canvas->pixels);
    *canvas = (tocsin_canvas){0};
}

static bool prepare(tocsin_canvas *canvas, const tocsin_context *context, const AVFrame *frame, bool full_range) {
    if (canvas->pixels && canvas->width == frame->width && canvas->height == frame->height &&
        canvas->pixel_format == frame->format && canvas->full_range == full_range)
        return true;
    tocsin_canvas_clear(canvas, context);
    /* libswscale wants the range given apart from the format. */
    const enum AVPixelFormat source = frame->format == AV_PIX_FMT_YUVJ444P ? AV_PIX_FMT_YUV444P : frame->format;
    /* Indeo has one colour sample for 16 pixels, which shows as blocks unless it is interpolated both ways. */
    canvas->converter =
        sws_getContext(frame->width, frame->height, source, frame->width, frame->height, AV_PIX_FMT_RGBA,
                       SWS_BILINEAR | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    if (!canvas->converter)
        return false;
    const int *matrix = sws_getCoefficients(SWS_CS_ITU601);
    sws_setColorspaceDetails(canvas->converter, matrix, full_range, matrix, 1, 0, 1 << 16, 1 << 16);
    canvas->pixels = tocsin_allocate_aligned(context, (size_t)frame->height, (size_t)stride_of(frame->width));
    canvas->width = frame->width;
    canvas->height = frame->height;
    canvas->pixel_format = frame->format;
    canvas->full_range = full_range;
    return canvas->pixels != NULL;
}

bool tocsin_canvas_show(tocsin_canvas *canvas, const tocsin_context *context, const AVFrame *frame,
                        tocsin_picture_format format) {
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const bool has_planes = (layout->flags & AV_PIX_FMT_FLAG_PLANAR) && !(layout->flags & AV_PIX_FMT_FLAG_RGB);
    const bool full_range = frame->color_range == AVCOL_RANGE_JPEG || frame->format == AV_PIX_FMT_YUVJ444P;
    tocsin_picture picture = {.width = (uint32_t)frame->width, .height = (uint32_t)frame->height, .full_range = true};
    if (format == TOCSIN_PICTURE_PLANES && has_planes) {
        picture.format = TOCSIN_PICTURE_PLANES;
        picture.full_range = full_range;
        for (int i = 0; i < layout->nb_components; i++) {
            const bool is_chroma = i == 1 || i == 2;
            picture.planes[i] =
                (tocsin_plane){frame->data[i], frame->linesize[i],
                               (uint32_t)AV_CEIL_RSHIFT(frame->width, is_chroma ? layout->log2_chroma_w : 0),
                               (uint32_t)AV_CEIL_RSHIFT(frame->height, is_chroma ? layout->log2_chroma_h : 0)};
        }
    } else {
        if (!prepare(canvas, context, frame, full_range))
            return false;
        uint8_t *const rows[4] = {canvas->pixels};
        const int strides[4] = {stride_of(frame->width)};
        sws_scale(canvas->converter, (const uint8_t *const *)frame->data, frame->linesize, 0, frame->height, rows,
                  strides);
        picture.planes[0] = (tocsin_plane){canvas->pixels, strides[0], picture.width, picture.height};
    }
    canvas->picture = picture;
    return true;
}

tocsin_rectangle tocsin_movie_place(const tocsin_picture *picture, int32_t area_width, int32_t area_height,
                                    bool full_screen) {
    if (!picture || !picture->width || !picture->height || area_width <= 0 || area_height <= 0)
        return (tocsin_rectangle){0};
    const double wide = picture->width * (picture->pixel_aspect > 0 ? picture->pixel_aspect : 1);
    const double fit = fmin(area_width / wide, (double)area_height / picture->height);
    const double scale = full_screen ? fit : fmin(fit, 2);
    const int32_t width = (int32_t)lround(wide * scale), height = (int32_t)lround(picture->height * scale);
    return (tocsin_rectangle){(area_width - width) / 2, (area_height - height) / 2, width, height};
}
