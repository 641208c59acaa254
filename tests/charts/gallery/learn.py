from pruning.lessons.course import LESSONS
from tests.lessons.prepared import ready


def charts(experiment):
    return [
        ready(name).chart(lesson.control and lesson.control.default)
        for name, lesson in LESSONS.items()
        if lesson.chart
    ]
