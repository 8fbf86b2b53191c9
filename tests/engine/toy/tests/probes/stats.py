from autograder.testing import student

PROBES = {
    "mean": [
        lambda: student.mean([2.5, 10.0, 3.25]),
        lambda: student.mean([1.25, -7.0, 4.5, 9.5]),
        lambda: student.mean([5000.5, 2.0, 3.0]),
        lambda: student.mean([]),
    ],
    "deviations": [
        lambda: student.deviations([2.5, 10.0, 3.25]),
        lambda: student.deviations([1.25, -7.0, 4.5, 9.5]),
    ],
}
