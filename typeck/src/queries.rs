//! All that is remembered of checking, as salsa queries. Nothing else decides what an edit keeps.
//!
//! What is large is kept for the latest bodies only. What other bodies need of one is small, is kept, and is compared
//! after an edit, so that they are checked again only if it differs.

use std::sync::Arc;

use opaque_solver::{Cache, DefId, Env, Gap, Rules, Solver, limits};

use crate::borrowck::BorrowCheck;
use crate::check::FirstPass;
use crate::leaks::Futures;
use crate::mir::Mir;
use crate::regions::SecondPass;
use crate::{BodySummary, Engine, HiddenType, Instance, Problem, SourceProgram};

/// Where the condition after `if` fails, the answer is the default, and takes no room.
macro_rules! queries_about_an_item {
    ($($(#[doc = $doc:literal])* $(#[salsa($($option:tt)*)])? $vis:vis fn $name:ident -> $answer:ty = $find:ident $(if $is_needed:ident)?;)*) => {
        impl Engine<'_> {$(
            $(#[doc = $doc])*
            $vis fn $name(&self, item: DefId) -> $answer {
                #[salsa::tracked(returns(clone) $(, $($option)*)?)]
                fn $name(program: &dyn SourceProgram, subject: Subject<'_>) -> Marked<$answer> {
                    let (item, setting) = subject.parts(program);
                    setting.answer(program, |engine| engine.$find(item))
                }
                $(if !self.$is_needed(item) {
                    return Default::default();
                })?
                $name(self.program, Subject::new(self.program, (item, self.setting()))).take()
            }
        )*}
    };
}

queries_about_an_item! {
    /// What an item may assume.
    pub(crate) fn env -> Env = find_env;
    /// The opaques that a body may define: its `DefiningAnchor`.
    pub fn definable -> Vec<DefId> = find_definable if may_have_a_body;

    /// `None` for an item with no body.
    #[salsa(lru = 64, no_eq)]
    pub(crate) fn first_pass -> Option<Arc<FirstPass>> = check_types if has_body;
    /// Empty for a body in which no later pass has work.
    #[salsa(lru = 32, no_eq)]
    pub fn mir -> Arc<Mir> = build_mir if has_mir;
    #[salsa(lru = 32, no_eq)]
    pub(crate) fn second_pass -> Arc<SecondPass> = check_lifetimes if has_lifetimes_to_check;
    /// `None` if it panics, or if the body has no MIR.
    #[salsa(no_eq)]
    pub(crate) fn borrow_check -> Option<Arc<BorrowCheck>> = check_borrows if has_mir;

    pub fn summary -> Arc<BodySummary> = summarize if has_body;
    /// Of an opaque.
    pub fn hidden_type -> Arc<HiddenType> = find_hidden_type;
    pub(crate) fn futures -> Arc<Futures> = find_futures if has_mir;
    /// Of the functions that return an opaque.
    pub fn instances_with_opaques -> Vec<Instance> = find_instances_with_opaques if has_mir;

    /// The problems of any item: those in its body, those of the opaques that it declares, and an impl's overlaps.
    #[salsa(no_eq)]
    pub fn problems -> Vec<Problem> = find_problems;
    /// Why an item was not wholly checked. What one of its problems left unknown is no reason.
    pub fn why_skipped -> Option<Gap> = find_why_skipped;
    /// What the borrow check finds in a body with no opaque or future in it, which [`Self::why_skipped`] spares that.
    pub fn error_in_plain_body -> Option<Gap> = check_plain_body if has_body;
}

/// An [`Engine`] without its program, as part of a query's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Setting {
    rules: Rules,
    active: Solver,
}

#[salsa::interned(revisions = usize::MAX)]
struct Subject<'db> {
    #[returns(copy)]
    parts: (DefId, Setting),
}

/// An answer with the limit that cut it short, which then marks whoever asks for it.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Marked<T>(T, Option<Gap>);

impl<T> Marked<T> {
    pub(crate) fn take(self) -> T {
        self.1.into_iter().for_each(limits::reached);
        self.0
    }
}

impl<T> From<T> for Marked<T> {
    fn from(answer: T) -> Self {
        Marked(answer, None)
    }
}

impl Setting {
    /// The body of a query.
    pub(crate) fn answer<T>(self, program: &dyn SourceProgram, find: impl FnOnce(&Engine<'_>) -> T) -> Marked<T> {
        let engine = Engine::new(program, self.rules).beside(self.active);
        let (answer, limit) = limits::tracked(|| find(&engine));
        Marked(answer, limit)
    }
}

impl<'p> Engine<'p> {
    pub(crate) fn setting(&self) -> Setting {
        Setting { rules: self.rules, active: self.active }
    }

    /// The solver's cache under these rules.
    pub fn cache(&self) -> &'p Cache {
        let Rules { solver, set } = self.rules;
        &caches(self.program)[solver as usize][set as usize]
    }
}

#[salsa::tracked(returns(ref), no_eq)]
fn caches(program: &dyn SourceProgram) -> [[Cache; 2]; 2] {
    program.depend_on_libraries();
    Default::default()
}
