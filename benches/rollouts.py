"""Prints the seconds that OpenSpiel takes for so many random games, with no Python in the loop."""

import sys
import time

import pyspiel  # type: ignore[import-not-found, unused-ignore]


def seconds_for(game: str, games: int) -> float:
    state = pyspiel.load_game(game).new_initial_state()
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    start = time.perf_counter()
    evaluator.evaluate(state)
    return time.perf_counter() - start


if __name__ == "__main__":
    print(seconds_for(sys.argv[1], int(sys.argv[2])))
