//! Queries with several arguments.

/// Runs a closure as a salsa query of that name, on the variables that its parameters name.
///
/// salsa would intern the arguments itself, but frees those that three edits in a row have not used. All that read such a
/// query would then run again.
#[macro_export]
macro_rules! memoized {
    ($name:ident, [$($option:tt)*], |$db:ident: &dyn $Db:ident, $($argument:ident: $ty:ty),+ $(,)?| -> $answer:ty $body:block) => {{
        fn compute($db: &dyn $Db, $($argument: $ty),+) -> $answer $body
        {
            #[salsa::interned(revisions = usize::MAX)]
            struct Arguments<'db> {
                #[returns(clone)]
                values: ($($ty,)+),
            }
            #[salsa::tracked($($option)*)]
            fn $name<'db>(db: &'db dyn $Db, arguments: Arguments<'db>) -> $answer {
                let ($($argument,)+) = arguments.values(db);
                compute(db, $($argument),+)
            }
            $name($db, Arguments::new($db, ($($argument,)+)))
        }
    }};
}

/// As [`memoized`], for a method of an engine. The closure gets an engine under the same rules.
macro_rules! memoized_method {
    ($this:ident.$name:ident, [$($option:tt)*], |$engine:ident, $($argument:ident: $ty:ty),+ $(,)?| -> $answer:ty $body:block) => {{
        use $crate::queries::{Marked, Setting};
        use $crate::SourceProgram;
        let (program, setting) = ($this.program, $this.setting());
        let marked = $crate::memoized!(
            $name,
            [returns(clone), $($option)*],
            |program: &dyn SourceProgram, setting: Setting, $($argument: $ty),+| -> Marked<$answer> {
                setting.answer(program, |$engine| $body)
            }
        );
        marked.take()
    }};
}
pub(crate) use memoized_method;
