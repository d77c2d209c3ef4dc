"""Giving a lesson: set the scene, ask for a prediction, reveal."""

from dataclasses import replace
from html import escape

import ipywidgets

from visualiser.app import facts
from visualiser.app.canvas import Canvas
from visualiser.app.jobs import Job
from visualiser.app.lesson import Lesson, bundled, lesson_text
from visualiser.app.parts import Parts, offer, paragraphs, show
from visualiser.app.settings import GIVEN, IN_LESSON, UPLOAD, Settings
from visualiser.app.transport import Transport
from visualiser.app.work import Work
from visualiser.data.examples import EXAMPLES
from visualiser.errors import InputError

FREE = ""
OWN = "your lesson"


class Teaching:
    def __init__(self, parts: Parts, canvas: Canvas, transport: Transport) -> None:
        self.session, self.canvas, self.transport = parts.session, canvas, transport
        self.lessons = dict(bundled())
        self.name = FREE
        self._asking = self._answering = ""
        self.menu = parts.field(ipywidgets.Dropdown, "Lesson", self._choose, "lessons")
        self.words = parts.html("words")
        self.reveal = parts.button("Reveal", self._reveal, "primary")
        self.again = parts.button("Ask again", lambda: self._choose(self.name))
        self.next = parts.button("Next lesson", lambda: self._choose(self._following))
        buttons = parts.box("row", self.reveal, self.next, self.again)
        self.card = parts.box("card lesson", self.words, buttons)
        parts.named["save_lesson"] = parts.button("Save as a lesson", self._save)
        self.session.on_refresh.append(self.refresh)

    @property
    def lesson(self) -> Lesson | None:
        return self.lessons.get(self.name)

    @property
    def bundled_name(self) -> str:
        return self.name if self.name in bundled() else ""

    def open(self, lesson: Lesson) -> None:
        self.session.jobs.start("lesson", self._begin(OWN, lesson))

    def resume(self, name: str, scene: Settings) -> None:
        """Restore a link's scene, with the words of the lesson that it was part of, if any."""
        if name in bundled():
            self.session.jobs.start("lesson", self._begin(name, self.lessons[name], scene))
        else:
            self.session.show(scene)
            self.name = FREE

    def _choose(self, name: str) -> None:
        if name == FREE:
            self.session.jobs.cancel("lesson")
            self.name = FREE
            self.session.change(
                show_exact=True, step=None
            )  # carry on from here, with every control
        else:
            self.session.jobs.start("lesson", self._begin(name, self.lessons[name]))

    def _begin(self, name: str, lesson: Lesson, restored: Settings | None = None) -> Job:
        """The words are about the lesson's own scenes, whatever the class then does to them."""
        session, settings = self.session, lesson.settings
        if settings.data not in EXAMPLES and not lesson.source:
            own = [slot for slot in (UPLOAD, GIVEN) if slot in session.sources]
            if not own:
                raise InputError("This lesson is about a file of your own. Open that file first.")
            settings = replace(settings, data=own[0])
        source = lesson.source or session.source_of(settings)
        asked = Work(source, settings)
        yield from asked.finish()
        revealed = settings.changed(**lesson.reveal)
        answered = Work(
            source if revealed.data == settings.data else session.source_of(revealed),
            revealed,
            asked,
        )
        yield from answered.finish()
        scene, question = (facts.filled(text, asked) for text in (lesson.scene, lesson.question))
        answer = facts.filled(lesson.answer, answered)

        self._asking = f'{paragraphs(scene)}<p class="gd-question">{escape(question)}</p>'
        self._answering = f'<p class="gd-question">{escape(question)}</p>{paragraphs(answer)}'
        self.lessons[name], self.name = lesson, name
        if lesson.source:
            session.sources[IN_LESSON] = lesson.source
        session.show(restored or replace(settings, show_exact=False, step=settings.step or 0))

    def _reveal(self) -> None:
        assert self.lesson
        revealed = self.session.settings.changed(**self.lesson.reveal)
        self.session.show(replace(revealed, show_exact=True, step=0))
        self.session.jobs.start("lesson", self._play_when_ready())

    def _play_when_ready(self) -> Job:
        work = self.session.work
        while self.session.jobs.is_running("descent"):
            yield 0.05
        if self.session.work is work:
            self.transport.play()

    @property
    def _following(self) -> str:
        names = [*self.lessons, FREE]
        return names[names.index(self.name) + 1]

    def _save(self) -> None:
        text = lesson_text(self.session.work, self.session.settings)
        self.canvas.tell("download", text.encode(), name="lesson.toml")

    def refresh(self) -> None:
        titles = [
            (f"{count}. {each.title}", name)
            for count, (name, each) in enumerate(self.lessons.items(), 1)
        ]
        offer(self.menu, [("Explore freely", FREE), *titles], self.name)
        revealed = self.session.settings.show_exact
        self.words.value = "" if not self.lesson else self._answering if revealed else self._asking
        show(self.card, self.lesson)
        show(self.reveal, not revealed)
        show(self.again, revealed)
        show(self.next, revealed and self.lesson and self._following)
