"""The page explains the names that it gives to the exact methods."""

from html import escape

import pytest
from bs4 import BeautifulSoup

import visualiser as gd
from visualiser.explain.glossary import GLOSSARY, with_glossary


@pytest.mark.parametrize("as_html", [str, escape])
@pytest.mark.parametrize(
    ("choices", "method"),
    [
        ({}, "normal equation"),
        ({"lasso": 1}, "active-set method"),
        ({"loss": "absolute"}, "interior-point method"),
        ({"loss": "huber"}, "Newton's method"),
    ],
)
def test_each_exact_method_is_explained_once(choices, method, as_html):
    assert gd.Linear(gd.load("houses"), **choices).exact_method == method
    html = with_glossary(as_html(f"{method.capitalize()}, and again {method}."))
    [term] = BeautifulSoup(html, "html.parser").find_all("dfn")
    assert (term.text, term["title"]) == (method.capitalize(), GLOSSARY[method.lower()])
