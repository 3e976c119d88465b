//! What a dataset card says about each puzzle, in Markdown.

pub struct Description {
    pub title: &'static str,
    pub notation: &'static str,
    /// How the generator's instances differ from a uniform sample: a paragraph for each way of
    /// generating, after the part of an id that marks it.
    pub biases: &'static [(&'static str, &'static str)],
}

pub const CUBE: Description = Description {
    title: "Rubik's cubes",
    notation: "A cube is 54 stickers: the faces U, R, F, D, L and B in turn, each row by row as it \
        lies in the usual net, and each sticker named after the center of its color. `R` turns the \
        right face clockwise, `R'` counterclockwise and `R2` twice.",
    biases: &[
        (
            "tm-d",
            "A cube of proven depth comes from a random scramble in which no moves cancel, and is \
             kept if search finds no shorter solution. That is not uniform over the positions of a \
             depth: one with several shortest solutions has a chance for each, and its `solution` \
             is the scramble undone. Only where at least half of a depth's positions are asked for \
             are they all listed and drawn uniformly. The count of each depth is chosen, not \
             sampled: a uniformly random cube is nearly always 16 or more moves deep.",
        ),
        (
            "tm-scramble",
            "An `--unproven` cube comes from a random scramble in which no moves cancel. Its \
             `depth` is the scramble's length, which may be above the true depth and always is \
             beyond 26 quarter turns or 20 face turns.",
        ),
        (
            "tm-random",
            "A `--random` cube is drawn uniformly from all positions, so shallow ones do not occur. \
             Its `depth` is the length of a quick solution, which is seldom a shortest one.",
        ),
    ],
};

pub const MAYAN: Description = Description {
    title: "Mayan boards",
    notation: "A board is its five columns from left to right, separated by `/`, each from the \
        bottom up with a letter a block. The move `21R` takes the block in column 2, row 1 (both \
        from 0) to the right; blocks then fall, and runs of three or more of one color vanish.",
    biases: &[
        (
            "mayan-d",
            "A board is built backward from the empty one, by putting runs back and taking a move \
             back, and each step is kept if search finds no shortcut. That is far from uniform. The \
             blocks are spread evenly over the moves on average; the shapes of runs follow fixed \
             weights, with runs of three the most common; and unless `--blocks` is given, deeper \
             boards have more blocks, so their number gives the depth away in part. Colors are named \
             in the order in which they appear, and boards whose proofs take too long are dropped.",
        ),
        (
            "-unsolvable",
            "An unsolvable board is a solvable one with two blocks exchanged, in a way that \
             counting each color's blocks by column does not reveal.",
        ),
        ("-unique", "`--unique` dropped the boards that have more than one shortest plan."),
    ],
};
