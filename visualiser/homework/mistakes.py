"""The catalogue of mistakes. To teach `check` another, add an entry to MISTAKES.

If several mistakes fit the student's numbers, the report lists them in the order that is here.
mistake.py explains the parts of an entry.
"""

from dataclasses import replace

from visualiser.homework import loops, wrong_factors, wrong_losses, wrong_penalties, wrong_sums
from visualiser.homework.conditions import (
    has_intercept,
    has_penalty,
    has_several_rows,
    has_several_terms,
    has_two_labels,
    is_a_mean,
    is_softmax,
    is_squared_error,
)
from visualiser.homework.mistake import COST, GRADIENT, LOOP, Mistake, WrongVersions


def with_loops(*wrong_loops: loops.Loop) -> WrongVersions:
    return lambda right: [replace(right, loop=loop) for loop in wrong_loops]


# These have names because the checker also looks for other evidence of them.
BROADCASTING = Mistake(
    "broadcasting",
    "One of $h and y is a column, and the other is flat. NumPy then compares every prediction "
    "with every y. Use .ravel() to make both flat.",
    wrong_sums.broadcast,
    when=lambda right: is_squared_error(right) or has_two_labels(right),
)
GUARDED_LOGARITHM = Mistake(
    "guarded logarithm",
    "That avoids log(0), but changes the cost. For a score z, np.logaddexp(0, z) - y * z is the "
    "loss of a row, and needs no guard.",
)
INTERCEPT_LAST = Mistake(
    "intercept stored last",
    "In problem.X the column of ones comes first, so $intercept comes first too.",
    wrong_sums.ones_last,
    when=lambda right: has_intercept(right) and not is_softmax(right),
)
MISMATCHED_CONVENTIONS = Mistake(
    "mismatched conventions",
    "Your gradient is not the derivative of your cost. A factor of two must be in both or in "
    "neither.",
)
SAME_ARRAY = Mistake(
    "every row is the same array",
    "$theta was changed in place, so the history shows only its last value. Record a copy, with "
    ".copy(), or .clone() for a tensor. Then check again.",
)

MISTAKES = [
    # Wrong signs and factors
    Mistake(
        "flipped sign",
        "Check each sign. The error is $h − y. A step subtracts the gradient. A cost is never "
        "negative.",
        lambda right: wrong_factors.times(right, -1),
    ),
    Mistake(
        "sum for a mean",
        "Divide the sum over the rows by their number, $m. If your course uses the sum, make the "
        'problem with convention="sum" or "half-sum".',
        wrong_factors.summed,
        when=is_a_mean,
        hides_convention=True,
    ),
    Mistake(
        "mean for a sum",
        "This problem's convention is a sum over the rows. Do not divide by $m.",
        wrong_factors.averaged,
        when=lambda right: has_several_rows(right) and right.problem.convention.is_sum,
    ),
    Mistake(
        "factor of two",
        "$convention",
        wrong_factors.factor_of_two,
        hides_convention=True,
    ),
    Mistake(
        "divided by the number of parameters",
        "$m is the number of rows, len(y). It is not the number of parameters.",
        lambda right: wrong_factors.times(right, right.batch_size / len(right.problem.terms)),
        when=lambda right: is_a_mean(right) and has_several_terms(right),
        hides_convention=True,
    ),
    Mistake(
        "batch divided by all the rows",
        "Divide by the number of rows in the batch, not in the whole table.",
        lambda right: wrong_factors.divided_by(right, right.problem.rows),
        when=lambda right: right.batch_size < right.problem.rows,
    ),
    Mistake(
        "last batch divided by the batch size",
        "The last batch has fewer rows than the others. Divide by the number of rows that it has.",
        lambda right: wrong_factors.divided_by(right, right.batch_size),
        found_in=(GRADIENT,),
        when=lambda right: is_a_mean(right) and right.problem.rows % right.batch_size,
    ),
    Mistake(
        "only partly divided by m",
        "Divide every part of the gradient by $m.",
        wrong_factors.partly_summed,
        found_in=(GRADIENT,),
        when=lambda right: is_a_mean(right) and has_intercept(right),
    ),
    # Wrong sums over the rows and the features
    Mistake(
        "gradient not multiplied by x",
        "For the gradient of a slope, multiply each row's error by that row's x. Then add up.",
        wrong_sums.without_feature,
        found_in=(GRADIENT,),
    ),
    Mistake(
        "intercept's gradient multiplied by x",
        "For the gradient of $intercept, add up the errors alone. Only a slope's gradient has x.",
        wrong_sums.intercept_with_feature,
        found_in=(GRADIENT,),
        when=lambda right: has_intercept(right) and len(right.problem.terms) == 2,
    ),
    Mistake(
        "added up before multiplying by x",
        "Multiply each row's error by that row's x first. Then add up the products.",
        wrong_sums.product_of_means,
        found_in=(GRADIENT,),
        when=has_several_rows,
    ),
    Mistake(
        "only the last row counts",
        "Add every row to the total. Check that the line has += and is inside the loop over rows.",
        lambda right: [wrong_sums.some_rows(right, slice(-1, None))],
        when=has_several_rows,
    ),
    Mistake(
        "only the first row counts",
        "Check that `return` comes after the loop over rows, and is not inside it.",
        lambda right: [wrong_sums.some_rows(right, slice(1))],
        when=has_several_rows,
    ),
    Mistake(
        "a row is left out",
        "Loop over range($m). It begins at 0, and ends at $m − 1.",
        lambda right: [wrong_sums.some_rows(right, rows) for rows in (slice(1, None), slice(-1))],
        when=lambda right: right.batch_size > 2,
    ),
    Mistake(
        "features left out",
        "Your prediction uses only some of the features. It must use every column of X.",
        lambda right: [wrong_sums.without_columns(right, slice(first, None)) for first in (2, -1)],
        when=lambda right: len(right.problem.features.names) > 2,
    ),
    Mistake(
        "intercept left out",
        "Add $intercept to the score of every row.",
        lambda right: [wrong_sums.without_columns(right, slice(1))],
        when=has_intercept,
    ),
    Mistake(
        "intercept has the wrong sign",
        "Put brackets around the prediction. Write y - (w * x + b), and not y - w * x + b.",
        lambda right: [wrong_sums.without_columns(right, slice(1), weight=-1)],
        when=has_intercept,
    ),
    Mistake(
        "multiplied by m",
        "Python reads 1 / 2 * m as (1 / 2) * m. Write 1 / (2 * m).",
        lambda right: wrong_factors.times(right, right.batch_size**2),
        when=is_a_mean,
    ),
    # Wrong losses
    Mistake(
        "errors not squared",
        "Square each row's error, $h − y, before you add them up.",
        wrong_losses.not_squared,
        found_in=(COST,),
        when=is_squared_error,
    ),
    Mistake(
        "sum squared",
        "Square each row's error first. Then add up the squares.",
        wrong_losses.square_of_sum,
        found_in=(COST,),
        when=is_squared_error,
    ),
    Mistake(
        "square root of the cost",
        "The cost has no square root. If you use np.linalg.norm, square its result.",
        wrong_losses.square_roots,
        found_in=(COST,),
        when=is_squared_error,
    ),
    Mistake(
        "cost used as the gradient",
        "A step uses the derivative of the cost. That has the error $h − y, and not its square.",
        wrong_losses.cost_for_gradient,
        found_in=(GRADIENT,),
        when=is_squared_error,
    ),
    Mistake(
        "wrong sign in the log loss",
        "Both terms have a minus: −y · log($h) − (1 − y) · log(1 − $h).",
        lambda right: [wrong_losses.log_loss_times(right, sign, -sign) for sign in (1, -1)],
        found_in=(COST,),
        when=has_two_labels,
    ),
    Mistake(
        "half of the log loss is missing",
        "It has a term for each label: −y · log($h) − (1 − y) · log(1 − $h).",
        lambda right: [wrong_losses.log_loss_times(right, 1, 0)],
        found_in=(COST,),
        when=has_two_labels,
    ),
    Mistake(
        "wrong sigmoid",
        "The sigmoid is 1 / (1 + exp(−z)).",
        wrong_losses.wrong_sigmoids,
        when=has_two_labels,
    ),
    Mistake(
        "softmax along the wrong axis",
        "They must add up to 1 in each row. Use sum(axis=1, keepdims=True).",
        wrong_losses.wrong_softmaxes,
        when=is_softmax,
    ),
    BROADCASTING,
    Mistake(
        "missing sigmoid",
        "The prediction is $h = 1 / (1 + exp(−z)), not the score z itself.",
        wrong_losses.squared_error,
        when=has_two_labels,
    ),
    Mistake(
        "missing softmax",
        "Turn each row's scores z into probabilities: $h = exp(z) / Σ exp(z).",
        wrong_losses.squared_error,
        found_in=(GRADIENT,),
        when=is_softmax,
    ),
    Mistake(
        "squared error for another loss",
        "These are the numbers for squared error, but this problem has another loss.",
        wrong_losses.squared_error,
        when=lambda right: not (right.problem.labels or right.problem.loss.is_quadratic),
    ),
    # Another X
    INTERCEPT_LAST,
    Mistake(
        "features scaled differently",
        "Use problem.X, or make a problem with the scaling that you used.",
        wrong_sums.other_scalings,
    ),
    # Wrong penalties
    Mistake(
        "missing penalty",
        "$penalty",
        lambda right: [wrong_penalties.penalty_times(right, 0)],
        when=has_penalty,
    ),
    Mistake(
        "penalised intercept",
        "The penalty leaves out the intercept, $intercept.",
        wrong_penalties.penalised_intercept,
        when=lambda right: has_penalty(right) and has_intercept(right),
    ),
    Mistake(
        "penalty not divided by m",
        "$penalty",
        lambda right: [
            wrong_penalties.penalty_times(right, k * right.problem.rows) for k in (1, 2)
        ],
        when=has_penalty,
    ),
    Mistake(
        "factor of two in the penalty",
        "$penalty",
        lambda right: [wrong_penalties.penalty_times(right, factor) for factor in (2, 0.5)],
        when=has_penalty,
    ),
    Mistake(
        "one penalty for every parameter",
        "You add the same number to every part of the gradient. Each parameter's penalty depends "
        "only on that parameter, and the intercept has none.",
        wrong_penalties.shared_penalty,
        found_in=(GRADIENT,),
        when=lambda right: has_penalty(right) and has_several_terms(right),
    ),
    Mistake(
        "ridge and lasso confused",
        "$penalty",
        wrong_penalties.other_penalty,
        when=lambda right: right.problem.ridge != right.problem.lasso,
    ),
    # Wrong loops
    Mistake(
        "threshold not multiplied by the rate",
        "The proximal step moves each parameter towards zero. Multiply that distance by the "
        "learning rate.",
        with_loops(loops.proximal_without_rate),
        found_in=(LOOP,),
        when=lambda right: right.problem.lasso,
    ),
    Mistake(
        "parameters updated one at a time",
        "You change one parameter, and then use its new value in the gradient of the next. "
        "Calculate the whole gradient first. Then change $theta.",
        with_loops(loops.one_at_a_time, loops.slopes_then_intercept, loops.intercept_then_slopes),
        found_in=(LOOP,),
        when=has_several_terms,
    ),
    Mistake(
        "updated from another parameter",
        "One parameter's new value starts from the old value of its neighbour. Check the indices.",
        lambda right: [
            replace(right, loop=loops.from_another(*pair))
            for j in range(1, min(len(right.problem.terms), 6))
            for pair in ((j, j - 1), (j - 1, j))
        ],
        found_in=(LOOP,),
    ),
    Mistake(
        "gradients swapped",
        "Each parameter moves by the gradient of the other. Check their order.",
        with_loops(loops.swapped_gradients),
        found_in=(LOOP,),
        when=lambda right: len(right.problem.terms) == 2,
    ),
    Mistake(
        "frozen intercept",
        "$intercept never moves. Update it like the others. Its x is 1 in every row.",
        with_loops(loops.frozen_intercept),
        found_in=(LOOP,),
        when=has_intercept,
    ),
    Mistake(
        "intercept updated twice",
        "$intercept moves twice in each step. Does it have its own line, and also a place in the "
        "update of the others?",
        with_loops(loops.intercept_twice, loops.intercept_before_all, loops.intercept_after_all),
        found_in=(LOOP,),
        when=has_intercept,
    ),
    Mistake(
        "stale gradient",
        "The gradient is that of an earlier step. Calculate it inside the loop, from the current "
        "$theta.",
        with_loops(loops.gradient_outside_loop, loops.gradient_a_step_late),
        found_in=(LOOP,),
    ),
    Mistake(
        "gradient never reset",
        "Each gradient is added to those before. Set it to zero at the start of each step.",
        with_loops(loops.gradient_never_reset),
        found_in=(LOOP,),
    ),
    Mistake(
        "update not kept",
        "$theta is still the start when each step begins. Assign the new value to it.",
        with_loops(loops.update_not_assigned, loops.no_update),
        found_in=(LOOP,),
    ),
    Mistake(
        "whole-number division",
        "1 // $m is 0, so every step is 0. Divide with /.",
        with_loops(loops.no_update),
        found_in=(LOOP,),
    ),
    Mistake(
        "whole-number parameters",
        "An array of integers drops the fractions. Begin with np.zeros(n).",
        with_loops(loops.whole_numbers),
        found_in=(LOOP,),
    ),
]
