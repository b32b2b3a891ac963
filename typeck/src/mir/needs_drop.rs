//! Whether a value is copied, and whether dropping it may run code, as far as the body that has it can tell.

use opaque_solver::{
    AdtKind, Args, DefId, DefiningAnchor, Flags, Gap, Head, InferCtxt, Kind, Lang, Mode, Predicate, Reveal, Scalar, Ty,
    Verdict, limits,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Engine;
use crate::layout::revealed;

/// A type whose fields grow without end is an error, but may be half typed.
const MAX_PARTS: usize = 4096;

pub struct Destructors<'a> {
    infcx: InferCtxt<'a>,
    known: FxHashMap<Ty, bool>,
    copied: FxHashMap<Ty, bool>,
}

impl<'a> Destructors<'a> {
    pub fn new(engine: &'a Engine<'_>, owner: DefId) -> Self {
        let infcx = InferCtxt::new(engine.cx(), engine.env(owner), Mode::new(DefiningAnchor::Error));
        Destructors { infcx, known: FxHashMap::default(), copied: FxHashMap::default() }
    }

    /// As they are once the program is type checked, when every opaque is its hidden type.
    pub fn revealing(engine: &'a Engine<'_>, owner: DefId) -> Self {
        Destructors { infcx: engine.revealing(owner), ..Destructors::new(engine, owner) }
    }

    pub fn program(&self) -> &'a dyn opaque_solver::Program {
        self.infcx.cx.program
    }

    pub fn is_copy(&mut self, ty: Ty) -> bool {
        let Some(copy) = self.infcx.cx.program.lang_item(Lang::Copy) else { return true };
        let goal = Predicate::implements(copy, [ty]);
        *self.copied.entry(ty).or_insert_with(|| self.infcx.probe(|it| it.evaluate(goal).verdict) != Verdict::Fails)
    }

    /// The impl of `Drop` for a struct, enum or union.
    pub fn drop_impl(&self, ty: Ty) -> Option<DefId> {
        let program = self.infcx.cx.program;
        let impls = program.trait_impls(self.infcx.env().scope(), program.lang_item(Lang::Drop)?, Head::of(ty));
        impls.iter().copied().find(|&def| program.impl_header(def).args[0].kind() == ty.kind())
    }

    /// The types of the fields that are dropped along with a struct or enum.
    pub fn dropped_fields(&mut self, def: DefId, args: Args) -> Option<Vec<Ty>> {
        let cx = self.infcx.cx;
        let adt = cx.program.adt(def);
        let owns_fields = adt.kind != AdtKind::Union && cx.lang_of(def) != Some(Lang::ManuallyDrop);
        let fields = adt.fields().filter(|_| owns_fields);
        fields.map(|field| self.normalized(field.ty.subst(&args))).collect()
    }

    pub fn needs_drop(&mut self, ty: Ty) -> bool {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let found = self.reaches_destructor(ty, |_| None);
        self.known.insert(ty, found);
        found
    }

    /// Whether dropping `ty` may run a destructor. Where `stand_in` gives types for a part, those are dropped in its
    /// place.
    pub fn reaches_destructor(&mut self, ty: Ty, mut stand_in: impl FnMut(Ty) -> Option<Vec<Ty>>) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(part) = pending.pop() {
            match stand_in(part).or_else(|| self.dropped_parts(part)) {
                Some(parts) if seen.len() < MAX_PARTS => {
                    pending.extend(parts.into_iter().filter(|&it| seen.insert(it)))
                }
                Some(_) => {
                    limits::reached(Gap::new(&format!("a value that it drops has more than {MAX_PARTS} parts"), None));
                    return true;
                }
                None => return true,
            }
        }
        false
    }

    /// `None` if the type itself has a destructor, or may have.
    fn dropped_parts(&mut self, ty: Ty) -> Option<Vec<Ty>> {
        let args = ty.args();
        match ty.kind() {
            Kind::Adt(_) if self.drop_impl(ty).is_some() => None,
            Kind::Adt(def) => self.dropped_fields(def, args),
            Kind::Array if args[1].kind() == Kind::Const(Scalar::Int(0)) => Some(Vec::new()),
            Kind::Array | Kind::Slice => Some(vec![args[0]]),
            Kind::Tuple => Some(args.to_vec()),
            Kind::Closure(_) | Kind::AsyncClosure(_) => Some(vec![ty.closure_parts()?.captures]),
            Kind::Opaque(_) if self.infcx.mode().reveal == Reveal::All => Some(vec![revealed(&mut self.infcx, ty)?]),
            Kind::Param(_) | Kind::Projection(_) | Kind::Opaque(_) => self.is_copy(ty).then(Vec::new),
            Kind::Coroutine(_) | Kind::Dyn | Kind::Unknown(_) => None,
            _ => Some(Vec::new()),
        }
    }

    pub fn normalized(&mut self, ty: Ty) -> Option<Ty> {
        Some(self.infcx.probe(|infcx| infcx.normalize(ty.erase_regions()))).filter(|ty| !ty.has(Flags::VAR))
    }
}
