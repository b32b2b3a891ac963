//! Patterns. One is first tested in full, and only then binds, so that nothing is moved for an arm that is not taken.

use opaque_solver::{Kind, Mutability, Node, Ty};

use super::Builder;
use super::places::Path;
use super::scopes::Label;
use crate::body::{LocalId, Pat, PatId};
use crate::mir::{BorrowKind, Local, Place, Role, Rvalue, StatementKind};
use crate::place::Projection;
use crate::tree::{ExprRef, PatKind, PatRef};

impl Builder<'_, '_> {
    pub(super) fn scrutinee(&mut self, value: ExprRef, pats: impl Iterator<Item = PatRef>) -> Path {
        let path = self.path(value, self.tree.access_of(pats));
        if let Some(place) = self.resolve(&path) {
            self.emit(StatementKind::Mention(place), self.tree[value].origin);
        }
        path
    }

    /// The variable, if the pattern is only its name.
    pub(super) fn plain_binding(&self, pat: PatRef) -> Option<LocalId> {
        match self.tree[pat].kind {
            PatKind::Binding { local, by_ref: None, subpattern: None } => Some(local),
            _ => None,
        }
    }

    /// Of the local that holds all that `pat` matches.
    pub(super) fn role_of(&self, pat: PatRef) -> Role {
        self.plain_binding(pat).map_or(Role::Temporary, |variable| self.role_of_variable(variable, pat))
    }

    fn role_of_variable(&self, variable: LocalId, binding: PatRef) -> Role {
        let (body, name) = (self.source.body, self.source.body.locals[variable.0 as usize]);
        let is_mut = matches!(self.tree[binding].origin, Node::Pat(id) if matches!(body[PatId(id)], Pat::Binding { is_mut: true, .. }));
        // The variables of a desugaring have names that no code can write.
        if name.as_str().starts_with('<') { Role::Temporary } else { Role::Variable { name, is_mut } }
    }

    fn parts(&self, pat: PatRef, path: &Path) -> Vec<(PatRef, Path)> {
        let to_part = |(projection, inner): (Option<Projection>, PatRef)| {
            (inner, projection.into_iter().fold(path.clone(), |path, step| path.project(step, self.tree[inner].ty)))
        };
        self.tree.subpatterns(pat).into_iter().map(to_part).collect()
    }

    /// Goes on where the pattern matches, and jumps to [`Label::Otherwise`] where it does not.
    pub(super) fn test(&mut self, pat: PatRef, path: &Path) {
        let (typed, place) = (&self.tree[pat], self.resolve(path));
        let variant = match typed.kind {
            PatKind::Or(_) => {
                let mut matched = Vec::new();
                for (alternative, _) in self.parts(pat, path) {
                    let untried = self.jumps_to(Label::Otherwise, |this| this.test(alternative, path));
                    matched.append(&mut self.frontier);
                    self.frontier = untried;
                }
                // What is not understood may match, or not.
                if matched.is_empty() || typed.ty.is_unknown() {
                    self.frontier.extend(&matched);
                    matched.clone_from(&self.frontier);
                }
                self.jump(Label::Otherwise);
                return self.frontier = matched;
            }
            PatKind::Fields { variant, is_refutable: true, .. } => Some(Some(variant)),
            PatKind::Test => Some(None),
            PatKind::Slice { .. } if typed.ty.kind() == Kind::Slice => Some(None),
            _ => None,
        };
        if let Some(variant) = variant {
            place.iter().for_each(|place| _ = self.emit(StatementKind::Inspect(place.clone()), typed.origin));
            self.may_jump(Label::Otherwise, |this| this.downcast(pat, place.clone(), variant, false));
            self.downcast(pat, place, variant, true);
        }
        self.parts(pat, path).into_iter().for_each(|(inner, part)| self.test(inner, &part));
    }

    fn downcast(&mut self, pat: PatRef, place: Option<Place>, variant: Option<usize>, holds: bool) {
        if let Some((place, variant)) = place.zip(variant) {
            self.emit(StatementKind::Downcast { place, variant, holds }, self.tree[pat].origin);
        }
    }

    fn bindings(&self, pat: PatRef, found: &mut Vec<(LocalId, PatRef)>) {
        if let PatKind::Binding { local, .. } = self.tree[pat].kind
            && found.iter().all(|known| known.0 != local)
        {
            found.push((local, pat));
        }
        self.tree.subpatterns(pat).into_iter().for_each(|(_, inner)| self.bindings(inner, found));
    }

    /// Gives each variable of the pattern a local that ends with the scope at `depth`.
    pub(super) fn declare_variables(&mut self, pat: PatRef, depth: usize) {
        let mut bindings = Vec::new();
        self.bindings(pat, &mut bindings);
        for (variable, binding) in bindings {
            let role = self.role_of_variable(variable, binding);
            let local = self.declare(self.tree[variable], role, self.tree[binding].origin, depth);
            self.schedule_drop(local, depth);
            self.variables.insert(variable, local.into());
        }
    }

    pub(super) fn bind(&mut self, pat: PatRef, path: &Path, depth: usize) {
        self.declare_variables(pat, depth);
        self.each_binding(pat, path, &mut |this, binding, place| match this.tree[binding].kind {
            PatKind::Binding { local, by_ref, .. } => {
                let value = match by_ref {
                    Some(mutability) => Rvalue::Borrow(mutability.into(), place),
                    None => Rvalue::Use(this.consume(place)),
                };
                this.assign(this.variables[&local].clone(), value, this.tree[binding].origin);
            }
            PatKind::Assign(target) => {
                let value = this.consume(place);
                this.overwrite(target, value, this.tree[target].origin);
            }
            _ => {}
        });
    }

    /// A guard sees the variables through shared references, and nothing is moved until it holds.
    pub(super) fn bind_for_guard(&mut self, pat: PatRef, path: &Path) {
        let mut bindings = Vec::new();
        self.bindings(pat, &mut bindings);
        let mut references: Vec<(LocalId, Local)> = Vec::new();
        for (variable, binding) in bindings {
            let (ty, origin) = (self.tree[binding].ty, self.tree[binding].origin);
            let reference = Ty::reference(Ty::erased(), ty, Mutability::Shared);
            let local = self.declare(reference, Role::Temporary, origin, self.depth());
            let seen = match self.tree[binding].kind {
                PatKind::Binding { by_ref: None, .. } => Place::from(local).project(Projection::Deref, ty),
                _ => local.into(),
            };
            self.variables.insert(variable, seen);
            references.push((variable, local));
        }
        self.each_binding(pat, path, &mut |this, binding, place| {
            let is_it = |it: &&(LocalId, Local)| matches!(this.tree[binding].kind, PatKind::Binding { local, .. } if local == it.0);
            if let Some(&(_, reference)) = references.iter().find(is_it) {
                this.assign(reference.into(), Rvalue::Borrow(BorrowKind::Shared, place), this.tree[binding].origin);
            }
        });
    }

    /// Visits the bindings of a pattern that matches. Each alternative of an or-pattern has a branch of its own.
    fn each_binding(&mut self, pat: PatRef, path: &Path, visit: &mut dyn FnMut(&mut Self, PatRef, Place)) {
        let binds = |kind: &PatKind| matches!(kind, PatKind::Binding { .. } | PatKind::Assign(_));
        if !self.tree.any_pat(pat, &binds) {
            return;
        }
        if matches!(self.tree[pat].kind, PatKind::Or(_)) {
            let (before, mut after) = (self.frontier.clone(), Vec::new());
            for (alternative, _) in self.parts(pat, path) {
                self.frontier.clone_from(&before);
                self.jumps_to(Label::Otherwise, |this| this.test(alternative, path));
                self.each_binding(alternative, path, visit);
                after.append(&mut self.frontier);
            }
            return self.frontier = after;
        }
        self.parts(pat, path).into_iter().for_each(|(inner, part)| self.each_binding(inner, &part, visit));
        if let Some(place) = self.resolve(path).filter(|_| binds(&self.tree[pat].kind)) {
            visit(self, pat, place);
        }
    }
}
