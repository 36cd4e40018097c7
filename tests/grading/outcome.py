from mlcourse_lib.grading.record.outcomes import read_outcomes


def read_outcome(course, name, student):
    with course.gradebook() as gradebook:
        return read_outcomes(gradebook, name, [student]).get(student)
