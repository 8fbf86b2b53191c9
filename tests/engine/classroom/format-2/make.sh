# Version 0.2.0 ran this in a copy of the toy course, to write the other files here, which must not
# be made again. The class is model-written.
set -e
here=$(dirname "$0")
cat "$here/question.txt" >> course/stats.toml
sed 's/assignments.first/assignments.draft/' "$here/settings.txt" >> pyproject.toml
grade() { autograder class grade "$here/$1" --roster "$here/$2" --jobs 1 "${@:3}"; }

grade class roster.csv --only stats.mean
autograder class adjust student-01 -0.5 --reason "Only in the trial"

grade class roster.csv --assignment draft
autograder class review --import "$here/marks.csv" --marker marker-1
autograder class override student-01 2.9 --reason "Oral exam"
autograder class extend student-02 "2025-10-04 17:00" --reason Illness
sed -i 's/assignments.draft/assignments.first/' pyproject.toml

grade class roster.csv --assignment second
autograder class review --import "$here/marks.csv" --marker marker-1
autograder class override student-01 3 --reason Appeal
autograder class finalise

grade class groups.csv --assignment project
autograder class review --import "$here/marks.csv" --marker marker-2
autograder class override student-01 5 --reason Resit
autograder class adjust student-04 -1 --reason "Left the group early"
autograder class excuse student-03 --reason Away
autograder class totals

gzip -9n < results/gradebook.sqlite > "$here/book.sqlite.gz"
cp results/totals.csv "$here"
for name in first second project; do cp "results/assignments/$name/grades.csv" "$here/$name.csv"; done
