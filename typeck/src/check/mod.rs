//! The first pass over a body, standing for rustc's HIR typeck. It infers types with lifetimes erased, and builds the
//! typed tree. It reads signatures and never another body.

mod ambiguity;
mod annotations;
mod awaits;
mod blame;
mod call;
mod captures;
mod cast;
mod closure;
mod coerce;
mod control;
mod defining_uses;
mod definitions;
mod expectation;
mod expr;
mod finish;
mod fulfillment;
mod influence;
mod merge;
mod obligations;
mod opaques;
mod operator;
mod pat;
mod path;
mod place;
mod probe;
mod proofs;
mod report;

use std::sync::Arc;

use opaque_solver::{
    Args, DefId, DefiningAnchor, Flags, Gap, InferCtxt, ItemKind, Kind, Lang, Mode, Node, OpaqueUse, Predicate, Proof,
    Site, Ty,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::body::{Body, ExprId};
use crate::engine::LEFT_TO_RUSTC;
use crate::tree::{ExprRef, Tree};
use crate::{CheckedBody, Culprit, DefiningUse, Engine, Problem, SourceProgram};
use merge::Merge;
pub(crate) use {captures::callee_usage, operator::is_scalar};

/// What the first pass leaves for the later ones. Nothing in it has a variable or a lifetime.
#[derive(Default)]
pub(crate) struct FirstPass {
    pub tree: Tree,
    /// Whether an `impl Trait` or a future is in it, so that the later passes may find an error of ours.
    pub has_later_pass: bool,
    pub checked: Arc<CheckedBody>,
    pub problems: Vec<Problem>,
    /// Whether rustc is sure to find a type error here, ours or not.
    pub has_type_errors: bool,
    /// The gaps that one of the problems stands for.
    pub reported: Vec<Gap>,
    /// The opaque type storage.
    pub storage: Vec<OpaqueUse>,
    pub definitions: Vec<Definition>,
    pub assumed: Vec<AssumedGoal>,
    /// The types that hold a `dyn`, and that the body writes or coerces to.
    pub written_objects: Vec<(Site, Ty)>,
    pub proofs: Vec<(Site, Proof)>,
}

impl FirstPass {
    /// Understood, sound, and with no opaque or future in it. The other solver would have nothing to report either.
    pub fn is_plain(&self) -> bool {
        let is_sound = self.checked.gaps.is_empty() && self.problems.is_empty() && !self.has_type_errors;
        is_sound && !self.has_later_pass && self.assumed.is_empty() && self.definitions.is_empty()
    }

    pub fn unknown(gap: Gap) -> FirstPass {
        FirstPass {
            checked: Arc::new(CheckedBody { gaps: vec![gap], ..CheckedBody::default() }),
            ..FirstPass::default()
        }
    }
}

/// The hidden type that one body gives an opaque, in terms of the opaque's parameters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    pub opaque: DefId,
    pub hidden: Ty,
    pub site: Site,
}

/// A goal that held on the assumption that auto traits leak as it needs. A later pass proves it in full.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AssumedGoal {
    pub goal: Predicate,
    /// The argument that it is about, or else `asked_at`.
    pub site: Site,
    pub asked_at: Site,
    /// The opaque whose bound it is.
    pub bound_of: Option<DefId>,
}

struct Checker<'a> {
    engine: &'a Engine<'a>,
    program: &'a dyn SourceProgram,
    infcx: InferCtxt<'a>,
    body: &'a Body,
    owner: DefId,
    edition: u16,
    /// The owner's parameters, which each closure type carries.
    owner_args: Args,
    definable: Vec<DefId>,

    tree: Tree,
    types: FxHashMap<Node, Ty>,
    pending: fulfillment::Pending,
    returns: Option<Merge>,
    breakables: Vec<control::Breakable>,
    /// Whether the code just checked never finishes.
    diverges: bool,
    /// The innermost closure or async block around the code being checked, and whether that code may await.
    enclosing: (Option<ExprId>, bool),
    /// The variables that `!` was coerced to.
    diverging: Vec<Ty>,
    variadic_calls: Vec<ExprId>,
    /// The casts that wait for fallback.
    casts: Vec<cast::Cast>,
    /// The opaques that calls return with lifetimes of their own.
    call_results: Vec<(Ty, ExprId)>,

    /// The expressions whose expected types come from an opaque's bounds or other defining uses, or from the other
    /// results of an async block.
    expectation_causes: FxHashMap<ExprId, Culprit>,
    /// The items whose where-clauses were required, by the node that names each.
    instantiated: FxHashMap<Node, DefId>,
    /// What each async block and async closure resolves to.
    async_results: Vec<(Site, Ty)>,
    /// The closures that name a local from outside, and so cannot become fn pointers.
    capturing: FxHashSet<Site>,
    influence: influence::Influence,
    needed_too_soon: Option<ambiguity::NeededTooSoon>,
    /// Where each entry of the opaque type storage was made.
    storage_sites: Vec<Site>,
    defining_uses: Vec<DefiningUse>,
    assumed: Vec<AssumedGoal>,
    written_objects: Vec<(Site, Ty)>,
    checked: CheckedBody,
    problems: Vec<Problem>,
    has_type_errors: bool,
    reported: Vec<Gap>,
    /// `Some` when proof trees are wanted.
    proofs: Option<Vec<(Site, Proof)>>,
}

pub(crate) fn check_body(engine: &Engine<'_>, owner: DefId, body: &Body, records_proofs: bool) -> FirstPass {
    let program = engine.program;
    let definable = engine.definable(owner);
    let mut infcx = InferCtxt::new(engine.cx(), engine.env(owner), Mode::new(DefiningAnchor::bind(&definable)));
    let locals = body.locals.iter().map(|_| infcx.fresh_ty()).collect();
    let mut checker = Checker {
        engine,
        program,
        infcx,
        body,
        owner,
        edition: program.edition(program.item(owner).krate),
        owner_args: program.generics(owner).identity().map(Ty::erase_regions),
        definable,
        tree: Tree { locals, ..Tree::default() },
        types: FxHashMap::default(),
        pending: fulfillment::Pending::default(),
        returns: None,
        breakables: Vec::new(),
        diverges: false,
        enclosing: (None, false),
        diverging: Vec::new(),
        variadic_calls: Vec::new(),
        casts: Vec::new(),
        call_results: Vec::new(),
        expectation_causes: FxHashMap::default(),
        instantiated: FxHashMap::default(),
        capturing: FxHashSet::default(),
        async_results: Vec::new(),
        influence: influence::Influence::default(),
        needed_too_soon: None,
        reported: Vec::new(),
        storage_sites: Vec::new(),
        defining_uses: Vec::new(),
        assumed: Vec::new(),
        written_objects: Vec::new(),
        checked: CheckedBody::default(),
        problems: Vec::new(),
        has_type_errors: false,
        proofs: records_proofs.then(Vec::new),
    };
    let (inputs, output) = engine.body_signature(owner);
    checker.in_statement(|this| this.check_owner(inputs, output));
    checker.finish()
}

impl Checker<'_> {
    fn check_owner(&mut self, inputs: Args, output: Ty) {
        let at = self.body.root;
        for (index, &pat) in self.body.params.iter().enumerate() {
            let declared = inputs.get(index).copied().unwrap_or_else(|| self.gap("a parameter has no type", at));
            let ty = self.normalize(declared, at);
            let pat = self.in_statement(|this| {
                this.note_value(pat, ty);
                this.check_pat(pat, ty)
            });
            self.tree.params.push(pat);
        }
        let output = self.normalize(output, at);
        self.tree.root = match self.program.item(self.owner).kind {
            ItemKind::Fn if self.async_fn_output(output).is_some() => self.check_async_fn(inputs, output),
            _ => self.check_returning(at, output, None),
        };
    }

    fn site(&self, node: impl Into<Node>) -> Site {
        Site { owner: self.owner, node: node.into() }
    }

    fn ty(&self, expr: ExprRef) -> Ty {
        self.infcx.shallow(self.tree[expr].ty)
    }

    fn lang(&self, item: Lang) -> Option<DefId> {
        self.program.lang_item(item)
    }

    /// Notes something that is not understood, and gives the type that says so.
    fn gap(&mut self, reason: &str, at: impl Into<Node>) -> Ty {
        let gap = Gap::new(reason, self.site(at));
        self.checked.gaps.push(gap);
        gap.into()
    }

    /// Notes a type error that is not ours, unless it may come of something that was not understood.
    fn leave_to_rustc(&mut self, at: impl Into<Node>) {
        if self.checked.gaps.is_empty() {
            self.gap(LEFT_TO_RUSTC, at);
            self.has_type_errors = true;
        }
    }

    /// Spreads an unknown type to what is not yet inferred of `ty`.
    fn poison(&mut self, ty: Ty, unknown: Ty) {
        if let Some(gap) = unknown.gap() {
            self.infcx.poison(ty, gap);
        }
    }

    fn normalize(&mut self, ty: Ty, at: impl Into<Node>) -> Ty {
        let normalized = self.infcx.normalize(ty.erase_regions());
        self.collect_goals(self.site(at), None);
        normalized
    }

    fn fill_holes(&mut self, written: Ty) -> Ty {
        let mut numbered = FxHashMap::default();
        written.replace(Flags::HOLE, &mut |part| match part.kind() {
            Kind::Hole if part.args().is_empty() => Some(self.infcx.fresh_ty()),
            Kind::Hole => Some(*numbered.entry(part).or_insert_with(|| self.infcx.fresh_ty())),
            _ => None,
        })
    }

    /// A type as the user wrote it, made ready for inference.
    fn written_type(&mut self, written: Ty, at: impl Into<Node>) -> Ty {
        let at = at.into();
        if written.has(Flags::OBJECT) {
            self.written_objects.push((self.site(at), written));
        }
        let ty = self.fill_holes(written);
        self.normalize(ty, at)
    }
}
