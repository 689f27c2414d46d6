"""Floors under the included model's accuracy, a little below what it gets."""

from foretext.measure.typist import type_line


def figures(predictor, lines):
    trials = [trial for line in lines for trial in type_line(predictor, 0, line, 5)]
    top3 = 100 * sum(trial.rank is not None for trial in trials) / len(trials)
    return top3, 100 * sum(trial.spared for trial in trials) / sum(map(len, lines))


def test_on_model_written_lines_that_it_was_not_trained_on(english):
    lines = [
        "Thanks for getting back to me so quickly, and sorry that I missed your call this morning.",
        "Could we move our meeting to next week? Something has come up at home.",
        "I have been feeling a lot better since I started taking the new tablets.",
        "The train was late again, so I will not be there until after lunch.",
        "Police said the driver of the car was taken to hospital with minor injuries.",
        "If you want to build a successful business, you need to listen to your customers.",
        "What are you doing this weekend? We were thinking of going to see a movie.",
        "Can you open the window a little? It is getting too warm in here.",
    ]
    top3, saved = figures(english, lines)
    assert top3 >= 50 and saved >= 63


def test_on_development_text(english, data):
    lines = [line for path in sorted(data.glob("*-en/dev/*.txt")) for line in path.read_text("utf-8").split("\n")[::40]]
    top3, saved = figures(english, lines)
    assert top3 >= 32 and saved >= 55
