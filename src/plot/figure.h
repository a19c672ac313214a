/* The figures. Each is a row of the table in catalogue.c, and one of these functions. */
#pragma once

#include "plot/canvas.h"
#include "plot/subject.h"

typedef bool figure_function(canvas *c, const subject *s, failure *why);

/* Of one point. */
figure_function figure_portrait, figure_section, figure_series, figure_cobweb;
figure_function figure_separation, figure_convergence;

/* Along one axis. */
figure_function figure_lyapunov, figure_bifurcation, figure_extremes;
figure_function figure_hysteresis, figure_ensemble, figure_shares, figure_power;

/* Over two. */
figure_function figure_lyapunov_chart, figure_period_chart, figure_basins;

/* Of what is named, in one result or more. */
enum { MOST_CHARTS = 4 };
figure_function figure_overlay, figure_chart;

/* Over rows that are scattered. */
figure_function figure_scatter, figure_lyapunov_scatter;

/* Of a table. */
figure_function figure_branches, figure_response, figure_boundaries, figure_cycles;
