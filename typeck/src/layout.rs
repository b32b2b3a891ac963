//! Sizes, as in a dev build for the project's target. This is the design notes' `Reveal::All`: every opaque is its
//! hidden type, in other crates too.
//!
//! The arithmetic is rustc's own `LayoutCalculator`. What is worked out here is what goes into it.

mod adt;
mod contents;
mod future;

use std::sync::Arc;

use opaque_solver::{
    CrateId, DefId, DefiningAnchor, Env, Flags, FloatTy, Gap, ImplScope, InferCtxt, IntTy, Kind, Lang, Mode, Predicate,
    Reveal, Scalar as Constant, Ty, Verdict, limits,
};
use rustc_abi::{
    AddressSpace, Float, Integer, LayoutCalculator, LayoutData, Primitive, ReprOptions, Scalar, StructKind,
    TargetDataLayout, WrappingRange,
};
use rustc_hash::FxHashMap;
use rustc_index::IndexVec;

pub use self::adt::Representation;
pub use self::contents::{AwaitPoint, DroppedValue, FutureContents, InnerFuture, Room, SavedValue};
use crate::Engine;
use crate::memoized::memoized_method;

pub(crate) type Layout = LayoutData<usize, usize>;

/// How deep types may lie inside each other. Only one that grows at each level gets there.
const MAX_DEPTH: usize = 256;
/// How many different types one size may take.
const MAX_TYPES: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoSize {
    /// On this parameter, or associated type of one.
    DependsOn(Ty),
    Unknown(Gap),
}

const CONTAINS_ITSELF: &str = "it contains itself";

type Answer = Result<Arc<Layout>, NoSize>;

fn unknown<T>(reason: &str) -> Result<T, NoSize> {
    Err(NoSize::Unknown(Gap::new(reason, None)))
}

struct Layouts<'a> {
    engine: &'a Engine<'a>,
    /// Its target is the one that counts.
    krate: CrateId,
    infcx: InferCtxt<'a>,
    target: TargetDataLayout,
    known: FxHashMap<Ty, Answer>,
    open: Vec<Ty>,
    /// What depends on a parameter is taken to be as small as can be.
    is_lower_bound: bool,
}

impl Engine<'_> {
    /// In bytes, as the item `within` sees the type.
    pub fn size_of(&self, ty: Ty, within: DefId) -> Result<u64, NoSize> {
        memoized_method!(self.size_of, [], |engine, ty: Ty, within: DefId| -> Result<u64, NoSize> {
            Ok(Layouts::new(engine, within)?.of(ty)?.size.bytes())
        })
    }

    /// What a type takes at least, whatever the parameters in it stand for.
    pub fn least_size_of(&self, ty: Ty, within: DefId) -> Result<u64, NoSize> {
        memoized_method!(self.least_size_of, [], |engine, ty: Ty, within: DefId| -> Result<u64, NoSize> {
            Ok(Layouts { is_lower_bound: true, ..Layouts::new(engine, within)? }.of(ty)?.size.bytes())
        })
    }

    /// Of a type that [is the same](is_only_instance) in every item.
    fn closed_layout(&self, ty: Ty, seen_from: (CrateId, ImplScope)) -> Answer {
        memoized_method!(
            self.closed_layout,
            [cycle_result = |_, _, _| unknown(CONTAINS_ITSELF).into()],
            |engine, ty: Ty, seen_from: (CrateId, ImplScope)| -> Answer {
                let (krate, scope) = seen_from;
                Layouts::in_env(engine, krate, Env::new(engine.cx(), scope, []))?.compute(ty).map(Arc::new)
            }
        )
    }

    pub(crate) fn revealing(&self, within: DefId) -> InferCtxt<'_> {
        self.revealing_in(self.env(within))
    }

    fn revealing_in(&self, env: Env) -> InferCtxt<'_> {
        InferCtxt::new(self.cx(), env, Mode { reveal: Reveal::All, ..Mode::new(DefiningAnchor::Error) })
    }
}

/// The type with no alias at its head, unless that depends on a parameter.
pub(crate) fn revealed(infcx: &mut InferCtxt<'_>, ty: Ty) -> Option<Ty> {
    let revealed = infcx.probe(|infcx| {
        let normalized = infcx.normalize(ty.erase_regions());
        let hidden = infcx.normalize_opaque(normalized)?;
        infcx.solve_goals().ok()?;
        Some(infcx.resolve(hidden).erase_regions())
    });
    revealed.filter(|ty| !ty.has(Flags::VAR))
}

/// Whether its item has no type or const parameter. There are as many of these as the program is long, so they need no
/// limit.
fn is_only_instance(ty: Ty) -> bool {
    ty.coroutine_parts().map_or(ty.args().as_slice(), |parts| parts.owner_args).iter().all(|arg| arg.is_region())
}

impl<'a> Layouts<'a> {
    fn new(engine: &'a Engine<'a>, within: DefId) -> Result<Self, NoSize> {
        Layouts::in_env(engine, engine.program.item(within).krate, engine.env(within))
    }

    fn in_env(engine: &'a Engine<'a>, krate: CrateId, env: Env) -> Result<Self, NoSize> {
        let described = engine.program.data_layout(krate).unwrap_or_default();
        let Ok(target) = TargetDataLayout::parse_from_llvm_datalayout_string(&described, AddressSpace::ZERO) else {
            return unknown("the target is not known");
        };
        let infcx = engine.revealing_in(env);
        Ok(Layouts {
            engine,
            krate,
            infcx,
            target,
            known: FxHashMap::default(),
            open: Vec::new(),
            is_lower_bound: false,
        })
    }

    fn calculator(&self) -> LayoutCalculator<&TargetDataLayout> {
        LayoutCalculator::new(&self.target)
    }

    fn reveal(&mut self, ty: Ty) -> Result<Ty, NoSize> {
        match ty.has(Flags::PROJECTION) || ty.is_alias() {
            true => revealed(&mut self.infcx, ty).map_or_else(|| unknown("a type in it could not be resolved"), Ok),
            false => Ok(ty.erase_regions()),
        }
    }

    fn of(&mut self, ty: Ty) -> Answer {
        if let Some(known) = self.known.get(&ty) {
            return known.clone();
        }
        self.engine.program.unwind_if_cancelled();
        if self.open.contains(&ty) {
            return unknown(CONTAINS_ITSELF);
        }
        if self.open.len() > MAX_DEPTH || self.known.len() > MAX_TYPES || ty.size() > opaque_solver::MAX_TYPE_SIZE {
            limits::reached(Gap::new("the size of a future in it is past the limits of what is worked out", None));
            return unknown("its type grows past the limits");
        }
        self.open.push(ty);
        let answer = self.reveal(ty).and_then(|ty| match ty.kind() {
            Kind::Adt(_) | Kind::Coroutine(_) if is_only_instance(ty) => {
                let seen_from = (self.krate, self.infcx.env().scope());
                self.engine.closed_layout(ty, seen_from)
            }
            _ => self.compute(ty).map(Arc::new),
        });
        self.open.pop();
        self.known.insert(ty, answer.clone());
        answer
    }

    fn all(&mut self, types: impl IntoIterator<Item = Ty>) -> Result<Vec<Arc<Layout>>, NoSize> {
        types.into_iter().map(|ty| self.of(ty)).collect()
    }

    fn compute(&mut self, ty: Ty) -> Result<Layout, NoSize> {
        let number = |value, start, end| Ok(Layout::scalar(&self.target, self.scalar(value, start, end)));
        match ty.kind() {
            Kind::Bool => number(Primitive::Int(Integer::I8, false), 0, Some(1)),
            Kind::Char => number(Primitive::Int(Integer::I32, false), 0, Some(u32::from(char::MAX).into())),
            Kind::Int(int) => number(self.integer(int), 0, None),
            Kind::Float(FloatTy::F16) => number(Primitive::Float(Float::F16), 0, None),
            Kind::Float(FloatTy::F32) => number(Primitive::Float(Float::F32), 0, None),
            Kind::Float(FloatTy::F64) => number(Primitive::Float(Float::F64), 0, None),
            Kind::Float(FloatTy::F128) => number(Primitive::Float(Float::F128), 0, None),
            Kind::FnPtr(_) => number(Primitive::Pointer(AddressSpace::ZERO), 1, None),
            Kind::Never => Ok(Layout::never_type(&self.target)),
            Kind::FnDef(_) => Ok(Layout::unit(&self.target, true)),
            Kind::Ref(_) | Kind::Ptr(_) => self.pointer(ty),
            Kind::Array => self.array(ty),
            Kind::Tuple if ty.args().is_empty() => Ok(Layout::unit(&self.target, true)),
            Kind::Tuple => self.record(ty, StructKind::MaybeUnsized),
            Kind::Closure(_) | Kind::AsyncClosure(_) => {
                self.record(ty.captures().unwrap_or(ty), StructKind::AlwaysSized)
            }
            Kind::Coroutine(site) => self.future(ty, site, None),
            Kind::Adt(def) => self.adt(def, ty),
            Kind::Param(_) | Kind::Projection(_) if ty.has(Flags::TYPE_PARAM) => self.depending_on(ty),
            _ => ty.gap().map_or_else(|| unknown("a type in it has no fixed size"), |gap| Err(NoSize::Unknown(gap))),
        }
    }

    fn depending_on(&self, param: Ty) -> Result<Layout, NoSize> {
        if self.is_lower_bound { Ok(Layout::unit(&self.target, true)) } else { Err(NoSize::DependsOn(param)) }
    }

    /// Without an `end`, up to the greatest value.
    fn scalar(&self, value: Primitive, start: u128, end: Option<u128>) -> Scalar {
        let end = end.unwrap_or(value.size(&self.target).unsigned_int_max());
        Scalar::Initialized { value, valid_range: WrappingRange { start, end } }
    }

    fn integer(&self, int: IntTy) -> Primitive {
        use IntTy::*;
        let width = match int {
            I8 | U8 => Integer::I8,
            I16 | U16 => Integer::I16,
            I32 | U32 => Integer::I32,
            I64 | U64 => Integer::I64,
            I128 | U128 => Integer::I128,
            Isize | Usize => self.target.ptr_sized_integer(),
        };
        Primitive::Int(width, int.is_signed())
    }

    fn pointer(&mut self, pointer: Ty) -> Result<Layout, NoSize> {
        let address = Primitive::Pointer(AddressSpace::ZERO);
        let data = self.scalar(address, matches!(pointer.kind(), Kind::Ref(_)).into(), None);
        let mut tail = pointer.pointee().map_or(pointer, |it| it.0);
        for _ in 0..MAX_DEPTH {
            if tail.is_alias() && !self.is_sized(tail) {
                tail = self.reveal(tail)?;
            }
            let metadata = match tail.kind() {
                Kind::Str | Kind::Slice => self.scalar(self.integer(IntTy::Usize), 0, None),
                Kind::Dyn => self.scalar(address, 1, None),
                Kind::Unknown(gap) => return Err(NoSize::Unknown(gap)),
                Kind::Param(_) | Kind::Projection(_) if !self.is_lower_bound && !self.is_sized(tail) => {
                    return Err(NoSize::DependsOn(tail));
                }
                _ if let Some(field) = self.infcx.last_field(tail) => {
                    tail = field;
                    continue;
                }
                _ => return Ok(Layout::scalar(&self.target, data)),
            };
            return Ok(Layout::scalar_pair(&self.target, data, metadata));
        }
        unknown("it contains itself")
    }

    fn is_sized(&mut self, ty: Ty) -> bool {
        let goal = self.engine.program.lang_item(Lang::Sized).map(|sized| Predicate::implements(sized, [ty]));
        goal.is_some_and(|goal| self.infcx.probe(|infcx| infcx.evaluate(goal).verdict) == Verdict::Holds)
    }

    fn array(&mut self, array: Ty) -> Result<Layout, NoSize> {
        let element = self.of(array.element().unwrap_or(array))?;
        let length = array.array_length().unwrap_or(array);
        match length.kind() {
            Kind::Const(Constant::Int(count)) => {
                fitting(self.calculator().array_like::<_, _, ()>(&element, Some(count as u64)))
            }
            Kind::Param(_) => self.depending_on(length),
            _ => (length.gap().or(length.unevaluated()))
                .map_or_else(|| unknown("the length of an array is not known"), |it| Err(NoSize::Unknown(it))),
        }
    }

    fn record(&mut self, tuple: Ty, kind: StructKind) -> Result<Layout, NoSize> {
        let fields = self.all(if tuple.kind() == Kind::Tuple { tuple.args().to_vec() } else { vec![tuple] })?;
        let fields = borrowed(&fields);
        fitting(self.calculator().univariant(&IndexVec::from_iter(&fields), &ReprOptions::default(), kind))
    }
}

/// The calculator takes what dereferences to a reference.
fn borrowed(layouts: &[Arc<Layout>]) -> Vec<&Layout> {
    layouts.iter().map(|layout| &**layout).collect()
}

fn fitting<E>(calculated: Result<Layout, E>) -> Result<Layout, NoSize> {
    calculated.or_else(|_| unknown("it is too big for the target"))
}
