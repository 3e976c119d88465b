//! `judge --answers`.

use crate::sandbox::Sandbox;

const DATASET: &str = "id,puzzle,state,limit,depth,label\n\
    1,mayan,a/aa///,3,1,exact\n2,mayan,a/aa///,3,1,exact\n3,mayan,a/aa///,3,1,exact\n\
    4,mayan,a/aa///,3,1,exact\n5,mayan,a/aa///,3,1,exact\n6,mayan,a/aa///,3,1,exact\n\
    7,mayan,a/aa///,3,1,exact\n8,mayan,aa/a///,2,2,exact\n9,mayan,a/a///,2,,unsolvable\n";

#[test]
fn shares_count_missing_and_unreadable_answers_as_failures() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", DATASET);
    sandbox.write(
        "answers.csv",
        "Model A\r\n\r\nSolution;ID\r\n11r;1\r\n00R 10R;2\r\n00R;3\r\n40L;4\r\nI give up;5\r\n;6\r\n\
         01R 10R;8\r\nnone;9\r\n10R;stray\r\n",
    );
    let solutions = [
        "\"11R\"",
        "[\"00R\", \"10R\"]",
        "\"00R\"",
        "\"40L\"",
        "{}",
        "null",
        "",
        "\"01R 10R\"",
        "-1",
    ];
    let line = |(id, solution): (u32, &str)| match solution {
        "" => format!("{{\"id\": {id}}}\n"),
        _ => format!("{{\"id\": {id}, \"solution\": {solution}}}\n"),
    };
    sandbox.write("answers.jsonl", (1..).zip(solutions).map(line).collect::<String>());
    for form in ["csv", "jsonl"] {
        let finished = sandbox.run(&format!("judge boards.csv -o {form} --answers answers.{form}"));
        assert!(finished.status == 1 && finished.stdout.contains("42.8%"), "{finished:?}");
        assert_eq!(finished.stderr.contains("`stray` is not in the dataset"), form == "csv");
        // The released columns keep their places.
        let scores = sandbox.read(&format!("{form}/scores.csv"));
        assert_eq!(
            scores.replace(",upper_bound\n", ",\n").replace(",\n", "\n"),
            include_str!("../fixtures/scores.csv")
        );
    }
}

#[test]
fn a_dataset_is_a_perfect_answer_to_itself() {
    let sandbox = Sandbox::new();
    for (name, kind) in
        [("htm", "cube --metric htm"), ("slack", "mayan --slack 1"), ("lost", "mayan --unsolvable")]
    {
        sandbox.ok(&format!("generate {kind} --depth 3 --count 5 -o {name}.csv"));
        sandbox.ok(&format!("judge {name}.csv -o {name} --answers {name}.csv"));
        assert_eq!(sandbox.records(&format!("{name}/scores.csv"))[0]["optimal"], "5");
    }
}

#[test]
fn files_that_cannot_be_scored_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", DATASET);
    for (text, cause) in [
        ("id,solution\n1,10R\n1,11R\n", "line 3: the id `1` is already on line 2"),
        ("id,moves\n1,10R\n", "no column `solution`"),
        ("id,solution\nx,10R\n", "neither is any other"),
        ("{\"id\": 1, \"solution\": \"10R\"}\n{\"id\": 2", "line 2"),
        ("{\"id\": 1, \"moves\": \"10R\"}\n", "the key `solution`"),
    ] {
        sandbox.write("answers", text);
        sandbox.refuses("judge boards.csv -o out --answers answers", cause);
    }
}
