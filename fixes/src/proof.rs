//! The proof that an edit leaves a body doing what it did.
//!
//! The MIR before the edit and the MIR after it are run side by side, on symbols in place of values ([`machine`]). On
//! every path, a panic's and a cancellation's too, both must make the same calls, awaits, writes and drops, with the
//! same values and in the same order ([`lockstep`]). The one exception is the [`Intent`], which the fix's title names.
//! A body with a type error has no MIR to go by, so there the edit may only add types and boxes ([`outline`]).

mod callees;
pub(crate) mod inactive;
mod lockstep;
mod machine;
mod outline;
mod program;
mod value;

use opaque_solver::Node;

pub(crate) use self::callees::Callees;
pub(crate) use self::program::Program;

/// What an edit is meant to change.
#[derive(Clone, Debug, Default)]
pub(crate) enum Intent {
    #[default]
    Nothing,
    /// These variables and temporaries are dropped before an await, and no longer after it.
    EndsEarly(Vec<Node>),
    /// A closure or async block owns what it borrowed, or a clone of a shared pointer.
    Moves,
    /// An `.await` comes or goes, where the function does not compile otherwise.
    Awaits,
}

/// What an edit changes, or why that is not known. It completes "this is a guess, because …".
pub(crate) type Doubt = String;

pub(crate) fn prove(before: &Program, after: &Program, intent: &Intent) -> Result<(), Doubt> {
    if let Intent::Awaits = intent {
        let is_all = outline::without_awaits(&before.outline).eq(outline::without_awaits(&after.outline));
        return if is_all { Ok(()) } else { Err("more than an `.await` would change".into()) };
    }
    let reads_alike = before.outline == after.outline;
    if !before.has_mir() || !after.has_mir() {
        let doubt = || "the function has an error, so what it would do cannot be compared".to_owned();
        return if reads_alike { Ok(()) } else { Err(doubt()) };
    }
    match lockstep::compare(before, after, intent) {
        Err(lockstep::Failure::Differs(doubt)) => Err(doubt),
        Err(lockstep::Failure::TooLong) if !reads_alike => Err("the function has too many paths to compare".into()),
        _ => Ok(()),
    }
}
