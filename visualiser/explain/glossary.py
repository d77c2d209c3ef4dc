"""The course's terms, each explained once. The page shows the meaning wherever a term appears."""

import re
from html import escape, unescape

GLOSSARY = {
    "accuracy": "The share of rows that are classified correctly.",
    "absolute error": "The size of the error, without its sign.",
    "active-set method": (
        "A way to find the lasso optimum. It guesses which parameters are zero, solves for the "
        "others, and corrects the guess."
    ),
    "batch": "The rows that one step uses. Batch gradient descent uses all of them.",
    "coefficient": "A parameter of the model. It multiplies one feature.",
    "collinear": "One feature can be worked out from the others, so it adds no information.",
    "confusion matrix": (
        "A table that counts the rows by their true label and their predicted label."
    ),
    "contour": "A line that joins the parameters that have the same cost.",
    "converge": "To reach the optimum.",
    "cost": "One number for how badly the model fits: the loss, over all the training rows.",
    "cross-entropy": "Minus the log of the probability that the model gave to the true label.",
    "decay": "Making the learning rate smaller as the epochs pass.",
    "decision boundary": "The line where the predicted label changes.",
    "degree": "The highest power of the features that the model uses.",
    "diverge": "To move further and further from the optimum.",
    "early stopping": "Ending descent at the step where the validation cost is lowest.",
    "epoch": "One pass over all the training rows.",
    "false negative": "A positive row that is predicted negative.",
    "false positive": "A negative row that is predicted positive.",
    "feature": "A column that the model predicts from.",
    "gradient": "The slope of the cost for each parameter. It points uphill.",
    "huber loss": "Squared error for small errors, and absolute error for large ones.",
    "ill-conditioned": "The cost is much more curved in one direction than in another.",
    "indicator": (
        "A feature that is 1 for one label and 0 for the others. Also called a dummy variable."
    ),
    "intercept": "The prediction when every feature is 0. Also called the bias.",
    "interior-point method": (
        "A way to find the optimum for absolute error. It solves smooth problems that get closer "
        "and closer to the real one."
    ),
    "lasso": (
        "A penalty on the sizes of the parameters. It makes some exactly zero. Also called L1."
    ),
    "learning rate": "The number α that multiplies the gradient, to give the size of a step.",
    "least squares": "Choosing the parameters that give the smallest sum of squared errors.",
    "likelihood": "The probability that the model gives to the labels that were really seen.",
    "log loss": "Minus the log of the probability that the model gave to the true label.",
    "log-odds": "ln(P / (1 − P)), for a probability P. It is the score of logistic regression.",
    "logistic regression": "A model of the probability of a label: the sigmoid of a linear score.",
    "loss": "How wrong the model is about one row.",
    "mini-batch": "A few rows that are used for one step, in place of all of them.",
    "momentum": "Adding part of the last step to the next one.",
    "newton's method": (
        "An optimiser that uses the curvature of the cost, as well as its gradient, to choose "
        "each step."
    ),
    "noise": "Random variation, which has no pattern to learn.",
    "normal equation": "The formula that gives the least squares optimum with no steps.",
    "optimiser": "The rule that turns gradients into steps.",
    "optimum": "The parameters with the lowest cost.",
    "oscillate": "To go back and forth, from one side of the optimum to the other.",
    "outlier": "A row that is far from the pattern of the others.",
    "overfitting": "Fitting the noise in the training rows, and so predicting new rows badly.",
    "overshoot": "To step past the minimum, to its other side.",
    "parabola": "The U-shaped graph of a square, such as y = x².",
    "parameter": "A number that the model learns, such as a slope.",
    "penalty": "An extra cost for large parameters.",
    "polynomial": "A sum of powers of the features, such as 1 + 2x + 3x².",
    "precision": "Of the rows that are predicted positive, the share that really are.",
    "proximal": "A step that ends by moving each parameter towards zero, but not past it.",
    "r²": "The share of the target's variance that the model explains.",
    "recall": "Of the rows that really are positive, the share that are predicted positive.",
    "regularisation": "Adding a penalty to the cost, to reduce overfitting.",
    "residual": "The true value minus the prediction.",
    "ridge": "A penalty on the squares of the parameters. Also called L2.",
    "roc": (
        "A curve of the true positive rate against the false positive rate, for every threshold."
    ),
    "score": "The intercept, plus each feature times its parameter.",
    "separable": "A boundary can split the labels with no mistakes.",
    "sigmoid": "The S-shaped function that turns any score into a probability.",
    "softmax": (
        "The function that turns a score for each label into probabilities that add up to 1."
    ),
    "squared error": "The error multiplied by itself. It is never negative.",
    "standard deviation": "A measure of how far the values are from their mean.",
    "standardise": "To subtract a feature's mean, and divide by its standard deviation.",
    "stationary point": "A point where the gradient is zero. It may not be the lowest point.",
    "stochastic": "Using one random row, or a few, for each step.",
    "tangent": "The straight line that touches a curve at one point, and has the same slope there.",
    "target": "The column that the model predicts.",
    "test set": "Rows that are used once, at the very end, to measure the chosen model fairly.",
    "threshold": "The probability from which a row is predicted positive.",
    "training": "Fitting the model. The training rows are the ones that it learns from.",
    "underfitting": "The model is too simple to follow the pattern in the data.",
    "valley": "A long, narrow region of low cost. Descent is slow along it.",
    "validation": "Rows that are held back from training, to compare models on.",
}

_STEMS = {term.removesuffix("e"): term for term in sorted(GLOSSARY, key=len, reverse=True)}
# HTML may have an apostrophe as &#x27;.
_ANY_STEM = "|".join(map(re.escape, _STEMS)).replace("'", "(?:'|&#x27;)")
_TERM = re.compile(rf"\b({_ANY_STEM})(e?[sd]?|ing|ence)(?!\w)", re.IGNORECASE)
# Tags, formulas and the user's own names, which are in quotation marks, are left as they are.
_NOT_OUR_WORDS = re.compile(r"(<math.*?</math>|<a .*?</a>|<[^>]*>|“[^”<]*”)", re.DOTALL)


def with_glossary(html: str) -> str:
    """Give each term its meaning, the first time that it appears."""
    seen = set()

    def explained(found: re.Match[str]) -> str:
        if (term := _STEMS.get(unescape(found[1]).lower())) in seen or term is None:
            return found[0]
        seen.add(term)
        return f'<dfn tabindex="0" title="{escape(GLOSSARY[term])}">{found[0]}</dfn>'

    parts = _NOT_OUR_WORDS.split(html)
    return "".join(
        part if place % 2 else _TERM.sub(explained, part) for place, part in enumerate(parts)
    )
