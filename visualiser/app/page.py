"""The stand-alone page: the widget, opened as the command line asked."""

import gc

from visualiser.app.explorer import Explorer
from visualiser.app.jobs import Job
from visualiser.app.lesson import read_lesson_file
from visualiser.app.session import Session
from visualiser.app.teaching import SERVED
from visualiser.errors import InputError
from visualiser.state.opening import Opening
from visualiser.state.settings import GIVEN, OPENING


def page() -> Explorer:
    opening = Opening.from_environment()
    try:
        settings, source = opening.read()
        lesson = read_lesson_file(opening.lesson) if opening.lesson else None
        session = Session(settings, source if settings.data == GIVEN else None)
    except InputError:  # it was checked when the server started, but files can change
        session, lesson = Session(OPENING), None
        session.say("The file that this server was started with can no longer be read.", True)
    explorer = Explorer(session, is_page=True)
    if lesson:
        session.jobs.guarded(explorer.teaching.open)(lesson, SERVED)
    session.jobs.start("warm up", _warm_up(explorer))
    return explorer


def _warm_up(explorer: Explorer) -> Job:
    yield 0.05  # after the widgets are on their way
    explorer.canvas.prepare()
    gc.freeze()  # this process is ours, and searching its modules for garbage would drop frames
