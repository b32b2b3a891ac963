//! Where the project's rustc follows a rule that we have no model of, what rests on that rule is unknown.

use opaque_solver::{BorrowChecker, Compiler, DefId, Gap, ItemKind, Scalar, Site, limits};

use crate::scope::is_alias;
use crate::{Engine, Problem, ProblemKind};

impl Engine<'_> {
    /// Another solver than its own, or the rules of 2023, are held to a fixed release and not to it.
    pub(crate) fn compiler(&self, item: DefId) -> Compiler {
        let compiler = self.program.compiler(self.program.item(item).krate);
        match compiler.rules() == self.rules {
            true => compiler,
            false => Compiler { differs_in_recursion: None, differs_in_aliases: None, ..compiler },
        }
    }

    /// The rules that change are about the uses of an opaque inside its defining scope. A function that only returns
    /// its opaque has none. `named` are the items that the body names.
    pub(crate) fn unmodelled_rule(&self, owner: DefId, mut named: impl Iterator<Item = DefId>) -> Option<Gap> {
        let Compiler { differs_in_recursion, differs_in_aliases, .. } = self.compiler(owner);
        let subject = differs_in_aliases.or(differs_in_recursion)?;
        let definable = self.definable(owner);
        if definable.iter().any(|&opaque| is_alias(self.program, opaque)) {
            return Some(differs(subject, Site::item(owner)));
        }
        let subject = differs_in_recursion.filter(|_| !definable.is_empty())?;
        named.any(|item| self.may_call(item, owner)).then(|| differs(subject, Site::item(owner)))
    }

    /// Whether `callee` is `function`, or the method of a trait that `function` implements.
    fn may_call(&self, callee: DefId, function: DefId) -> bool {
        let (called, own) = (self.program.item(callee), self.program.item(function));
        let own_impl = own.parent.filter(|&parent| self.program.item(parent).kind == ItemKind::Impl);
        let own_trait = own_impl.and_then(|it| self.program.impl_header(it).trait_def);
        callee == function || own_trait.is_some() && called.parent == own_trait && called.name == own.name
    }

    /// Why the project's rustc may accept what we reject.
    pub(crate) fn doubt_about(&self, item: DefId, problem: &Problem) -> Option<Gap> {
        let compiler = self.compiler(item);
        let (_, limit) = limits::observed(|| self.summary(item));
        match problem.kind {
            // Two constants were taken for equal, which may have misled the rest.
            _ if limit.is_some_and(|it| it.reason.as_str() == Scalar::UNEVALUATED) => limit,
            ProblemKind::Borrow(_) | ProblemKind::Escape(_) if compiler.borrow_checker == BorrowChecker::Unknown => {
                let reason =
                    "the project's rustc has a borrow checker that opaque-lsp does not know, which may allow this";
                Some(Gap::new(reason, problem.site))
            }
            ProblemKind::AutoTraitCycle { .. } => Some(differs(compiler.differs_in_recursion?, problem.site)),
            _ => None,
        }
    }

    /// Why a problem of an item is not reported.
    pub(crate) fn withheld_problem(&self, item: DefId) -> Option<Gap> {
        let compiler = self.compiler(item);
        let has_doubts = compiler.borrow_checker == BorrowChecker::Unknown || compiler.differs_in_recursion.is_some();
        let problems = has_doubts.then(|| self.problems_by_our_rules(item))?;
        problems.iter().find_map(|problem| self.doubt_about(item, problem))
    }
}

fn differs(subject: &str, site: Site) -> Gap {
    Gap::new(&format!("the project's rustc differs from those that opaque-lsp knows in {subject}"), site)
}
