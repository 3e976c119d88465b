//! The ways to write down several rules.

use super::puzzle::Puzzle;
use super::rule::Rule;
use super::rule_list::{Dynamic, RuleList};

/// A [`Rule`], `()`, a tuple of up to twelve of these, or a `Vec` of rules of one type.
///
/// The search asks them in the order given, and a cut counts for the first that makes it, so
/// cheap rules belong in front. A tuple's rules are compiled into the search; a `Vec`'s are called
/// through pointers. The compiler infers `Shape`. This trait is not for you to implement.
///
/// ```
/// use prunelab::rules::{Perimeter, Transposition, Undo};
/// use prunelab::{Lab, tiles::Tiles};
///
/// let lab = Lab::new().puzzle(Tiles::<8>, (Undo, (Perimeter::new(), Transposition)));
/// let found = lab.search("tiles8")?.rules("all-perimeter")?.solve("3 1 2 6 4 5 7 8 0")?;
/// assert!(found.cuts("undo") > 0 && found.cuts("perimeter") == 0);
/// # Ok::<(), prunelab::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a rule of `{P}`, or a tuple of such rules",
    note = "each rule needs an `impl Rule<{P}>`"
)]
pub trait Rules<P: Puzzle, Shape> {
    #[doc(hidden)]
    type List: RuleList<P>;

    #[doc(hidden)]
    fn into_list(self) -> Self::List;
}

/// The shape of a lone rule. Without shapes, the compiler could not rule out a tuple that is a rule.
pub struct Single;

impl<P: Puzzle, R: Rule<P>> Rules<P, Single> for R {
    type List = &'static R;

    fn into_list(self) -> &'static R {
        Box::leak(Box::new(self))
    }
}

impl<P: Puzzle, R: Rule<P>> Rules<P, Vec<Single>> for Vec<R> {
    type List = Dynamic<P>;

    fn into_list(self) -> Dynamic<P> {
        Vec::from_iter(self.leak().iter().map(|rule| rule as &dyn Rule<P>)).leak()
    }
}

impl<P: Puzzle> Rules<P, ()> for () {
    type List = ();

    fn into_list(self) {}
}

/// Each tuple is its first member and the tuple of the rest.
macro_rules! tuples {
    () => {};
    ($first:ident $First:ident $FirstShape:ident $($rest:ident $Rest:ident $RestShape:ident)*) => {
        impl<P: Puzzle, $First: Rules<P, $FirstShape>, $FirstShape, $($Rest: Rules<P, $RestShape>, $RestShape),*>
            Rules<P, ($FirstShape, $($RestShape,)*)> for ($First, $($Rest,)*)
        {
            type List = ($First::List, <($($Rest,)*) as Rules<P, ($($RestShape,)*)>>::List);

            fn into_list(self) -> Self::List {
                let ($first, $($rest,)*) = self;
                ($first.into_list(), Rules::<P, ($($RestShape,)*)>::into_list(($($rest,)*)))
            }
        }
        tuples!($($rest $Rest $RestShape)*);
    };
}

tuples!(a A SA b B SB c C SC d D SD e E SE f F SF g G SG h H SH i I SI j J SJ k K SK l L SL);
