"""CP-SAT is run here so that the clock and Ctrl-C both stop it."""

import math
import threading
from contextlib import suppress

from ortools.sat.python import cp_model

from routes.clock import Clock

POLL = 0.05  # seconds
GRACE = 0.01  # CP-SAT is told to stop this much early, to hand in its bound on time


class Attempt(cp_model.CpSolverSolutionCallback):
    """This is one call of the solver, in its own thread, since the main one must stay free for signals."""

    def __init__(self, model: cp_model.CpModel, clock: Clock, workers: int) -> None:
        super().__init__()
        self.model = model
        self.clock = clock
        self.solution: list[int] | None = None
        self.bound: int | None = None
        self.infeasible = self.finished = False
        self._error: BaseException | None = None
        self._ended = threading.Event()
        self._solver = cp_model.CpSolver()
        parameters = self._solver.parameters
        parameters.num_workers = workers
        parameters.interleave_search = workers > 1  # or the same input could give other routes
        parameters.linearization_level = 2
        parameters.catch_sigint_signal = False

    def run(self) -> None:
        """Return when the solver does, or when time is up."""
        self.clock.check()
        if self.clock.left < math.inf:
            self._solver.parameters.max_time_in_seconds = max(self.clock.left - GRACE, 0.001)
        threading.Thread(target=self._solve).start()
        try:
            while self.clock.left > 0 and not self._ended.wait(max(0, min(POLL, self.clock.left))):
                pass
        finally:
            if not self._ended.is_set():
                with suppress(RuntimeError):  # no thread can start while Python shuts down
                    threading.Thread(target=self._stop).start()
        if self._error:
            raise self._error

    def on_solution_callback(self) -> None:
        self.solution = list(self.response_proto.solution)

    def _solve(self) -> None:
        try:
            status = self._solver.solve(self.model, self)
            if status == cp_model.MODEL_INVALID:
                raise RuntimeError(f"invalid CP-SAT model: {self.model.validate()}")
            if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):  # under UNKNOWN, the bound can be a false 0
                self.solution = list(self._solver.response_proto.solution)
                self.bound = math.floor(self._solver.best_objective_bound + 0.5)
            self.infeasible = status == cp_model.INFEASIBLE
            self.finished = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
        except Exception as error:
            self._error = error
        finally:
            self._ended.set()

    def _stop(self) -> None:
        # A request made before the solver has started is lost, so it is repeated.
        self._solver.stop_search()
        while not self._ended.wait(POLL):
            self._solver.stop_search()
