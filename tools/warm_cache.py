"""Compiles all that the lessons can ask for, by running each and moving every control."""

from lessons import NOTEBOOKS, lesson

for number in NOTEBOOKS:
    for figure in lesson(number).figures.values():
        for name, control in figure.controls.items():
            for value in control.extremes():
                figure.set(**{name: value})
            figure.reset()
    print(NOTEBOOKS[number].name, "is ready")
