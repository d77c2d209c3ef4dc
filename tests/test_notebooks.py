"""The notebooks run from top to bottom, and what their prose says is true."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"
TO_READ = sorted(path.stem for path in FOLDER.glob("*.ipynb") if path.stem != "app")

# Each runs as a last cell, among the notebook's own variables.
CLAIMS = {
    "tour": """
assert wild.status == "diverged"
assert run.status == mine.status == "converged"
assert problem.cost(uphill) > problem.cost([0, 0])
assert np.abs(shrunk.theta[1:]).sum() < np.abs(curve.theta[1:]).sum()
""",
    "linear-regression": """
assert run.costs[30] - run.cost < 0.01 * (run.costs[0] - run.cost)
assert abs(run[30].theta[0] - run.theta[0]) > 10 * abs(run.theta[0])
assert [each.status for each in runs] == ["unfinished", "unfinished", "diverged"]
assert runs[1].verdict.kind == "zigzagging"
assert (np.diff(runs[2].costs) > 0).all()
assert gd.descend(scaled.problem, learning_rate=1).iterations == 1
""",
    "logistic-regression": """
assert bouncing.verdict.kind == "bouncing"
assert problem.exact.steps < run.iterations
assert data.x.min() - 31 > 2 * data.x.std()
assert endless.accuracy == 1
assert curved.accuracy > straight.accuracy + 0.1
""",
    "descent-or-normal-equation": """
assert list(steps) == sorted(steps) and steps[-1] > 2 * steps[0]
assert descent_work[0] > exact_work[0] and descent_work[-1] < exact_work[-1]
""",
    "overfitting": """
fits = [fit(data, degree=degree) for degree in range(1, 13)]
assert all(each.status == "converged" and each.iterations <= 2 for each in fits)
assert (np.diff([each.cost for each in fits]) <= 0).all()
assert np.argmin([each.validation_cost for each in fits]) == 2
assert flexible.overfits and line.cost > 3 * cubic.cost
assert slow.validation_cost > 1.5 * stopped.validation_cost
assert min(ridges[0].validation_cost, ridges[-1].validation_cost) > 2 * ridge.validation_cost
assert ridge.theta.all() and np.sum(lasso.theta == 0) >= 6
assert test_cost > 1.2 * cubic.validation_cost
""",
    "homework": """
assert mine.ok
assert np.allclose(a.runs[0].theta, problem.exact.theta, atol=1e-3)
assert a.runs[1][1].theta[1] > 1.5 * a.runs[0][1].theta[1]
assert [(each.cause, each.first_wrong_step) for each in (a, b, c, d, e)] == [
    ("parameters updated one at a time", 1),
    ("every row is the same array", 1),
    ("sum for a mean", 1),
    ("stale gradient", 2),
    ("missing sigmoid", 1),
]
assert hidden.ok and hidden.suspects == (a.cause,)
""",
}


def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)


@pytest.mark.parametrize("name", TO_READ)
def test_it_runs_without_a_warning_and_its_claims_hold(name, tmp_path, monkeypatch):
    if name == "descent-or-normal-equation":
        # It multiplies large matrices. On busy cores, threads spend their time waiting for others.
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    notebook = read(name)
    notebook.cells.append(nbformat.v4.new_code_cell(f"import numpy as np\n{CLAIMS[name]}"))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    assert any("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("name", TO_READ)
def test_it_is_plain_python_with_no_stored_output(name):
    notebook = read(name)
    nbformat.validate(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert (cell.outputs, cell.execution_count) == ([], None)
            compile(cell.source, name, "exec")  # a magic is not Python
