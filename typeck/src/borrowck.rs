//! The borrow errors that an opaque, an async block or an async closure causes.
//!
//! The rules are those of non-lexical lifetimes. A loan lasts wherever a lifetime that it must outlive is still to be
//! used, and a lifetime that the caller chooses may outlive only what it is known to. An error is ours if a
//! lifetime that an opaque or a future captures is on the chain of constraints that leads to it.
//!
//! If the project's rustc has Polonius, an error stands only if the loan lasts by its rules too.

mod conflicts;
mod constraints;
pub mod errors;
mod initialization;
mod lifetime_captures;
mod live_regions;
mod loans;
mod loans_in_scope;
mod mutability;
mod places;
mod polonius;
mod report;
mod universal;
mod violation;

use opaque_solver::{DefId, ItemKind, Node, Site};

use crate::mir;
use crate::regions::{SecondPass, TypedBody, Universals};
use crate::{Engine, Problem};
use constraints::{Constraints, Edge};

#[derive(Default)]
pub(crate) struct BorrowCheck {
    pub problems: Vec<Problem>,
    /// Where the errors are that are not ours.
    pub left_to_rustc: Vec<Node>,
    /// Whether the loans were too many to follow.
    pub is_cut_short: bool,
}

/// One graph of the MIR, being checked.
struct Checker<'a> {
    engine: &'a Engine<'a>,
    owner: DefId,
    graph: &'a mir::Body,
    typed: &'a TypedBody,
    constraints: Constraints,
    universals: Universals,
}

/// A closure is checked before the graph that makes it, which takes over what it needs of the lifetimes from outside.
pub(crate) fn check(engine: &Engine<'_>, owner: DefId, mir: &mir::Mir, second: &SecondPass) -> BorrowCheck {
    let mut result = BorrowCheck { left_to_rustc: second.left_to_rustc.clone(), ..BorrowCheck::default() };
    let destructors = mir::Destructors::new(engine, owner);
    let mut required = vec![Vec::new(); second.bodies.len()];
    for (index, typed) in second.bodies.iter().enumerate().rev().filter(|(_, typed)| !typed.locals.is_empty()) {
        let graph = &mir.bodies[index];
        let universals = universal::universals(engine, owner, graph, typed);
        let captures = lifetime_captures::find(engine, owner, graph, typed);
        let constraints = Constraints::new(engine, typed, std::mem::take(&mut required[index]), captures, &universals);
        let checker = Checker { engine, owner, graph, typed, constraints, universals };
        let requirements = checker.check_universals(&mut result);
        if let Some((_, parent, _)) = typed.made_by.filter(|_| !requirements.is_empty()) {
            let point = mir.bodies[parent].points().find(|&point| mir.bodies[parent][point].makes_closure(index));
            required[parent].extend(requirements.into_iter().map(|edge| Edge { point, ..edge }));
        }
        checker.check_places(&destructors, &mut result);
        // What the value of a constant borrows lives for ever.
        if index > 0 || engine.program.item(owner).kind == ItemKind::Fn {
            checker.check_loans(&mut result);
        }
    }
    result
}

impl Checker<'_> {
    fn site(&self, node: Node) -> Site {
        Site { owner: self.owner, node }
    }
}
