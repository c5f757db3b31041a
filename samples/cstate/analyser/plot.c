// SPDX-License-Identifier: GPL-2.0
/* Draws a comparison as SVG: a panel of runs per group, then the intervals. */
#include <err.h>
#include <math.h>
#include <string.h>

#include "comparison.h"
#include "cli/alloc.h"

#define WIDTH 860
#define LEFT 130
#define RIGHT (WIDTH - 30)
#define NUMBERS_WIDTH 190 /* beside the intervals */
#define TITLE_HEIGHT 44
#define AXIS_HEIGHT 24
#define PANEL_HEIGHT 150
#define ROW_HEIGHT 26
#define MARGIN 30

#define INK "#222"

/* Okabe and Ito's colours, which stay apart for colour-blind readers. */
static const char *const colours[] = { "#d55e00", "#0072b2", "#009e73",
				       "#cc79a7", "#e69f00", "#56b4e9" };

struct scale {
	double min, max; /* values */
	double from, to; /* pixels */
	bool logarithmic;
};

struct canvas {
	FILE *svg;
	double y; /* the top of what is still free */
};

struct bar {
	const char *label, *colour;
	struct estimate estimate;
};

static double place(const struct scale *scale, double value)
{
	double share =
		scale->logarithmic ?
			log(value / scale->min) / log(scale->max / scale->min) :
			(value - scale->min) / (scale->max - scale->min);

	return scale->from + share * (scale->to - scale->from);
}

static bool can_place(const struct scale *scale, double value)
{
	return isfinite(value) && (!scale->logarithmic || value > 0);
}

static void include(struct scale *scale, double value)
{
	if (!can_place(scale, value))
		return;
	scale->min = fmin(scale->min, value);
	scale->max = fmax(scale->max, value);
}

/* Keeps marks off the edges, and gives a scale of one value some width. */
static void pad(struct scale *scale)
{
	double room =
		fmax((scale->max - scale->min) * 0.06, fabs(scale->max) * 1e-5);

	if (room < 1e-12)
		room = 1;
	scale->min = scale->logarithmic ? scale->min / 1.5 : scale->min - room;
	scale->max = scale->logarithmic ? scale->max * 1.5 : scale->max + room;
}

/* The smallest of ..., 0.5, 1, 2, 5, 10, ... that is at least @value. */
static double round_up(double value)
{
	double decade = pow(10, floor(log10(value)));
	double digit = value / decade;

	return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

/* Tick @n, counted from the low end; beyond the last it is above the scale. */
static double tick(const struct scale *scale, double min_step, int n)
{
	double step = fmax(round_up((scale->max - scale->min) / 7), min_step);
	double value;

	if (!scale->logarithmic)
		return (ceil(scale->min / step) + n) * step;
	for (value = round_up(scale->min); n > 0; n--)
		value = round_up(value * 1.5);
	return value;
}

static void line(FILE *svg, double x1, double y1, double x2, double y2,
		 const char *colour, double width)
{
	fprintf(svg,
		"<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" stroke=\"%s\" stroke-width=\"%g\"/>\n",
		x1, y1, x2, y2, colour, width);
}

/* Takes over @text. Anything but ASCII becomes '?', as it may not be UTF-8. */
static void label(FILE *svg, double x, double y, const char *style, char *text)
{
	fprintf(svg, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y + 4, style);
	for (const char *c = text; *c; c++) {
		if (strchr("<>&", *c))
			fprintf(svg, "&#%d;", *c);
		else
			fputc(*c >= ' ' && *c <= '~' ? *c : '?', svg);
	}
	fputs("</text>\n", svg);
	free(text);
}

#define START "text-anchor=\"start\""
#define MIDDLE "text-anchor=\"middle\""
#define END "text-anchor=\"end\""

static void title(struct canvas *canvas, char *text)
{
	canvas->y += TITLE_HEIGHT;
	label(canvas->svg, LEFT, canvas->y - 14, "font-weight=\"bold\"", text);
}

/* Draws grid lines over the next @height pixels, and their numbers below. */
static void x_axis(const struct canvas *canvas, const struct scale *x,
		   double min_step, double height)
{
	double bottom = canvas->y + height, value;

	for (int n = 0; (value = tick(x, min_step, n)) <= x->max; n++) {
		line(canvas->svg, place(x, value), canvas->y, place(x, value),
		     bottom, "#e4e4e4", 1);
		label(canvas->svg, place(x, value), bottom + 12, MIDDLE,
		      xasprintf("%g", value));
	}
	line(canvas->svg, x->from, bottom, x->to, bottom, "#888", 1);
}

static void y_axis(FILE *svg, const struct scale *y)
{
	double value;

	for (int n = 0; (value = tick(y, 0, n)) <= y->max; n++) {
		line(svg, LEFT, place(y, value), RIGHT, place(y, value),
		     "#e4e4e4", 1);
		label(svg, LEFT - 8, place(y, value), END,
		      xasprintf("%.7g", value));
	}
	label(svg, 20, (y->from + y->to) / 2, START, xstrdup("seconds"));
}

static void draw_runs(struct canvas *canvas, const struct group *group,
		      const char *colour, struct scale y)
{
	struct scale x = { 0, (double)group->count.n + 1, LEFT, RIGHT, false };
	const struct summary *summary = &group->summary;
	double top, median;
	FILE *svg = canvas->svg;

	title(canvas, xasprintf("%s: %zu of %zu runs are outliers", group->name,
				group->count.outliers, group->count.n));
	y.from = canvas->y + PANEL_HEIGHT;
	y.to = canvas->y;
	x_axis(canvas, &x, 1, PANEL_HEIGHT);
	y_axis(svg, &y);
	top = place(&y, summary->median + summary->fence);
	median = place(&y, summary->median);
	fprintf(svg,
		"<rect x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%.1f\" fill=\"%s\" opacity=\"0.13\"/>\n",
		LEFT, top, RIGHT - LEFT, 2 * (median - top), colour);
	line(svg, LEFT, median, RIGHT, median, colour, 1);
	for (size_t i = 0; i < group->count.n; i++) {
		double metric = group->runs[i].metric;
		bool outlier = stats_is_outlier(summary, metric);

		fprintf(svg,
			"<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\" stroke=\"%s\"/>\n",
			outlier ? "outlier" : "run", place(&x, (double)i + 1),
			place(&y, metric), outlier ? 3.5 : 1.8,
			outlier ? "white" : colour, colour);
	}
	canvas->y += PANEL_HEIGHT + AXIS_HEIGHT;
}

static void draw_bar(FILE *svg, const struct scale *x, double y,
		     const struct bar *bar)
{
	const struct estimate *e = &bar->estimate;

	label(svg, LEFT - 8, y, END, xasprintf("%.16s", bar->label));
	if (!can_place(x, e->value) || !can_place(x, e->low)) {
		label(svg, x->to + 16, y, START,
		      xstrdup("a group has no outlier"));
		return;
	}
	line(svg, place(x, e->low), y, place(x, e->high), y, bar->colour, 2.5);
	fprintf(svg,
		"<circle class=\"estimate\" cx=\"%.1f\" cy=\"%.1f\" r=\"5\" fill=\"%s\"/>\n",
		place(x, e->value), y, bar->colour);
	label(svg, x->to + 16, y, START,
	      xasprintf("%.*f  (%.*f to %.*f)", 1 + x->logarithmic, e->value,
			1 + x->logarithmic, e->low, 1 + x->logarithmic,
			e->high));
}

static void draw_intervals(struct canvas *canvas, const struct bar *bars,
			   size_t count, bool is_ratio)
{
	double no_effect = is_ratio, height = (double)count * ROW_HEIGHT;
	struct scale x = { no_effect, no_effect, LEFT, RIGHT - NUMBERS_WIDTH,
			   is_ratio };

	for (size_t i = 0; i < count; i++) {
		include(&x, bars[i].estimate.value);
		include(&x, bars[i].estimate.low);
		include(&x, bars[i].estimate.high);
	}
	pad(&x);
	x_axis(canvas, &x, 0, height);
	line(canvas->svg, place(&x, no_effect), canvas->y, place(&x, no_effect),
	     canvas->y + height, "#888", 1.5);
	for (size_t i = 0; i < count; i++)
		draw_bar(canvas->svg, &x,
			 canvas->y + ((double)i + 0.5) * ROW_HEIGHT, &bars[i]);
	canvas->y += height + AXIS_HEIGHT;
}

static void draw_groups(struct canvas *canvas, const struct comparison *c)
{
	struct bar *rates = xcalloc(c->nr_groups, sizeof(*rates));
	struct scale y = { .min = INFINITY, .max = -INFINITY };

	for (size_t i = 0; i < c->nr_groups; i++) {
		const struct group *group = &c->groups[i];

		include(&y, group->sorted[0]);
		include(&y, group->sorted[group->count.n - 1]);
		include(&y, group->summary.median - group->summary.fence);
		include(&y, group->summary.median + group->summary.fence);
		rates[i] = (struct bar){ group->name,
					 colours[i % ARRAY_SIZE(colours)],
					 group->rate };
	}
	pad(&y);
	for (size_t i = 0; i < c->nr_groups; i++)
		draw_runs(canvas, &c->groups[i], rates[i].colour, y);
	label(canvas->svg, LEFT, canvas->y + 8, START,
	      xstrdup("Runs in their order. Line: the median. Band: 1.5 IQR around it. Rings: outliers."));
	canvas->y += MARGIN;
	title(canvas, xstrdup("Outlier rate in percent, with 95% intervals"));
	draw_intervals(canvas, rates, c->nr_groups, false);
	free(rates);
}

static void draw_contrast(struct canvas *canvas, const struct comparison *c)
{
	const char *a = c->groups[0].name, *b = c->groups[1].name;
	struct bar difference = { "difference", INK, c->contrast.difference };
	struct bar ratio = { "risk ratio", INK, c->contrast.ratio };

	title(canvas, xasprintf("%s minus %s, in points", a, b));
	draw_intervals(canvas, &difference, 1, false);
	title(canvas, xasprintf("%s over %s, on a log scale", a, b));
	draw_intervals(canvas, &ratio, 1, true);
}

void comparison_plot(const struct comparison *c, const char *path)
{
	size_t frame = TITLE_HEIGHT + AXIS_HEIGHT;
	size_t height = c->nr_groups * (frame + PANEL_HEIGHT + ROW_HEIGHT) +
			3 * frame + (size_t)2 * ROW_HEIGHT + MARGIN +
			MARGIN / 2;
	struct canvas canvas = { .svg = fopen(path, "we") };

	if (!canvas.svg)
		err(EXIT_FAILURE, "%s", path);
	fprintf(canvas.svg,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" font-family=\"sans-serif\" font-size=\"12\" fill=\"" INK
		"\">\n"
		"<title>Benchmark outliers by CPU governor</title>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
		WIDTH, height, WIDTH, height);
	draw_groups(&canvas, c);
	draw_contrast(&canvas, c);
	fputs("</svg>\n", canvas.svg);
	if (ferror(canvas.svg) || fclose(canvas.svg))
		err(EXIT_FAILURE, "%s", path);
}
