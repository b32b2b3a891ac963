//! The questions that can be asked of a program, each answered on demand and remembered.

use std::sync::Arc;

use opaque_solver::{DefId, Lang, Rules, Ty};

use crate::{CheckedBody, Explanation, HiddenType, Leak, Problem, SourceProgram};

/// What has been worked out so far, under all rules. It outlives the snapshots of the program.
#[derive(Default)]
pub struct Memory {}

impl Memory {
    /// After an edit to anything but the inside of bodies.
    pub fn forget_all(&mut self) {}

    /// After an edit inside bodies: forgets those that differ in `program`, and whatever depends on them.
    pub fn forget_changed_bodies(&mut self, _program: &dyn SourceProgram, _edited: &[DefId]) {}
}

/// A panic while checking a body makes that body unknown. Cancellation unwinds through, and leaves `Memory` sound.
pub struct Engine<'p> {
    _program: &'p dyn SourceProgram,
}

impl<'p> Engine<'p> {
    pub fn new(program: &'p dyn SourceProgram, _memory: &'p Memory, _rules: Rules) -> Self {
        Engine { _program: program }
    }

    pub fn hidden_type(&self, _opaque: DefId) -> Arc<HiddenType> {
        todo!()
    }

    /// The bodies that may define an opaque: its defining scope.
    pub fn definers(&self, _opaque: DefId) -> Vec<DefId> {
        todo!()
    }

    /// The opaques that a body may define: its `DefiningAnchor`.
    pub fn definable(&self, _owner: DefId) -> Vec<DefId> {
        todo!()
    }

    pub fn checked_body(&self, _owner: DefId) -> Arc<CheckedBody> {
        todo!()
    }

    /// The problems of any item: those in its body, those of the opaques that it declares, and an impl's overlaps.
    pub fn problems(&self, _item: DefId) -> Vec<Problem> {
        todo!()
    }

    /// Takes off one layer: the hidden type of an opaque for these arguments, normalized as seen from the item
    /// `within`. A trait method's opaque gives what the impl returns, when the impl is known. Else `None`.
    pub fn reveal(&self, _alias: Ty, _within: DefId) -> Option<Ty> {
        todo!()
    }

    /// What each impl of a trait returns for an `impl Trait` of one of its methods: the impl, and a type in its terms.
    pub fn implementations(&self, _opaque: DefId) -> Vec<(DefId, Ty)> {
        todo!()
    }

    /// Whether `ty`, usually an opaque, has an auto trait as seen from the item `within`.
    pub fn leak(&self, _ty: Ty, _within: DefId, _auto_trait: Lang) -> Leak {
        todo!()
    }

    /// Checks a body again, recording proof trees.
    pub fn explain(&self, _owner: DefId) -> Explanation {
        todo!()
    }
}
