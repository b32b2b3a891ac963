//! Spells lowered things out in full. A parameter lifetime that has no name shows its index, as `'_2`; a bound one
//! shows its depth and index, as `'^0.1`; an erased one is `'?`.

use opaque_solver::{DefId, ItemKind, Kind, Mutability, ParamKind, Predicate, PredicateKind, Region, Scalar, Ty};
use opaque_typeck::body::{Body, Expr, ExprId, Pat, PatId, Path, Positional, Statement, VariantPath};

use crate::Snapshot;

pub(super) fn list<T>(items: impl IntoIterator<Item = T>, print: impl FnMut(T) -> String) -> String {
    items.into_iter().map(print).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Copy)]
pub(super) struct Printer<'a>(pub &'a Snapshot<'a>);

impl Printer<'_> {
    pub(super) fn name(self, def: DefId) -> String {
        let item = self.0.program().item(def);
        match (item.kind, item.parent) {
            (ItemKind::Opaque, Some(parent)) => {
                let nth = self.0.program().declared_opaques(parent).iter().position(|&opaque| opaque == def).unwrap();
                format!("{}#{nth}", self.name(parent))
            }
            (ItemKind::Impl, _) => format!("impl {}", self.header(def)),
            (_, Some(parent)) if self.0.program().item(parent).kind == ItemKind::Trait => {
                format!("{}::{}", self.name(parent), item.name)
            }
            _ => item.name.to_string(),
        }
    }

    pub(super) fn header(self, def: DefId) -> String {
        let header = self.0.program().impl_header(def);
        let sign = if header.is_negative { "!" } else { "" };
        let of_trait = header.trait_def.map(|def| format!("{sign}{} for ", self.applied(def, &header.args[1..])));
        format!("{}{}", of_trait.unwrap_or_default(), self.ty(header.args[0]))
    }

    pub(super) fn generics(self, def: DefId) -> String {
        list(&self.0.program().generics(def).params, |param| match param.kind {
            ParamKind::LateLifetime => format!("late {}", param.name),
            ParamKind::Const => format!("const {}", param.name),
            _ => param.name.to_string(),
        })
    }

    pub(super) fn types(self, types: &[Ty]) -> String {
        list(types, |&ty| self.ty(ty))
    }

    fn applied(self, def: DefId, args: &[Ty]) -> String {
        if args.is_empty() { self.name(def) } else { format!("{}<{}>", self.name(def), self.types(args)) }
    }

    pub(super) fn ty(self, ty: Ty) -> String {
        let args = ty.args();
        match ty.kind() {
            Kind::Int(int) => format!("{int:?}").to_lowercase(),
            Kind::Float(float) => format!("{float:?}").to_lowercase(),
            Kind::Never => "!".into(),
            Kind::Hole => "_".into(),
            Kind::Adt(def) | Kind::Foreign(def) | Kind::DynTrait(def) | Kind::Projection(def) => {
                self.applied(def, &args)
            }
            Kind::Opaque(def) => format!("opaque {}", self.applied(def, &args)),
            Kind::DynProjection(def) => {
                format!("{} = {}", self.applied(def, args.split_output().0), self.ty(args.split_output().1))
            }
            Kind::Ref(Mutability::Shared) => format!("&{} {}", self.ty(args[0]), self.ty(args[1])),
            Kind::Ref(Mutability::Mut) => format!("&{} mut {}", self.ty(args[0]), self.ty(args[1])),
            Kind::Ptr(mutability) => format!("*{mutability:?} {}", self.ty(args[0])),
            Kind::Array => format!("[{}; {}]", self.ty(args[0]), self.ty(args[1])),
            Kind::Slice => format!("[{}]", self.ty(args[0])),
            Kind::Tuple => format!("({})", self.types(&args)),
            Kind::FnPtr(_) => {
                format!("fn({}) -> {}", self.types(args.split_output().0), self.ty(args.split_output().1))
            }
            Kind::Dyn => format!("dyn({})", self.types(&args)),
            Kind::Param(param) => param.name.to_string(),
            Kind::Region(Region::Static) => "'static".into(),
            Kind::Region(Region::Erased) => "'?".into(),
            Kind::Region(Region::Param(param)) if param.name.as_str() == "'_" => format!("'_{}", param.index),
            Kind::Region(Region::Param(param)) => param.name.to_string(),
            Kind::Region(Region::Bound { depth, index, .. }) => format!("'^{depth}.{index}"),
            Kind::Const(Scalar::Int(value)) => value.to_string(),
            Kind::Const(Scalar::Unevaluated(_)) => format!("{{{}}}", Scalar::UNEVALUATED),
            Kind::Const(value) => format!("{value:?}"),
            Kind::Unknown(gap) => format!("{{{}}}", gap.reason),
            other => format!("{other:?}").to_lowercase(),
        }
    }

    pub(super) fn predicates(self, predicates: &[Predicate]) -> String {
        list(predicates, |&Predicate { kind, args }| match kind {
            PredicateKind::Trait(def) => format!("{}: {}", self.ty(args[0]), self.applied(def, &args[1..])),
            PredicateKind::Projection(def) => {
                format!("{} = {}", self.applied(def, args.split_output().0), self.ty(args.split_output().1))
            }
            PredicateKind::Unknown(gap) => format!("{}: {{{}}}", self.ty(args[0]), gap.reason),
            _ => format!("{}: {}", self.ty(args[0]), self.ty(args[1])),
        })
    }

    pub(super) fn body(self, body: &Body) -> String {
        let printer = BodyPrinter { types: self, body };
        format!("|{}| {}", printer.pats(&body.params), printer.expr(body.root))
    }
}

struct BodyPrinter<'a> {
    types: Printer<'a>,
    body: &'a Body,
}

impl BodyPrinter<'_> {
    fn exprs(&self, ids: &[ExprId]) -> String {
        list(ids, |&id| self.expr(id))
    }

    fn pats(&self, ids: &[PatId]) -> String {
        list(ids, |&id| self.pat(id))
    }

    fn after(&self, prefix: &str, id: Option<ExprId>) -> String {
        id.map(|id| format!("{prefix}{}", self.expr(id))).unwrap_or_default()
    }

    /// A local that shares its name with earlier ones gets a prime for each.
    fn local(&self, index: u32) -> String {
        let name = self.body.locals[index as usize];
        let earlier = self.body.locals[..index as usize].iter().filter(|&&other| other == name).count();
        let name = if name.as_str().starts_with('<') { format!("tmp{index}") } else { name.to_string() };
        if name.starts_with("tmp") { name } else { format!("{name}{}", "'".repeat(earlier)) }
    }

    fn variant(&self, path: VariantPath) -> String {
        format!("{}{}", self.types.ty(path.ty), path.variant.map(|name| format!("::{name}")).unwrap_or_default())
    }

    /// How many loops and blocks begin before a jump's target.
    fn target(&self, target: ExprId) -> String {
        let kind = if matches!(self.body[target], Expr::Loop(_)) { "loop" } else { "block" };
        let is_alike = |expr: &&Expr| std::mem::discriminant(*expr) == std::mem::discriminant(&self.body[target]);
        format!("'{kind}{}", self.body.exprs[..target.0 as usize].iter().filter(is_alike).count())
    }

    fn expr(&self, id: ExprId) -> String {
        let (ty, expr) = (|ty| self.types.ty(ty), |id: &ExprId| self.expr(*id));
        let turbofish =
            |args: &[Ty]| if args.is_empty() { String::new() } else { format!("<{}>", self.types.types(args)) };
        match &self.body[id] {
            Expr::Unknown { reason, operands } => format!("{{{reason}}}({})", self.exprs(operands)),
            Expr::Typed { ty: fixed, operands } => format!("typed<{}>({})", ty(*fixed), self.exprs(operands)),
            Expr::Literal(opaque_typeck::body::Literal::Int(suffix, _)) => {
                format!("Int({suffix:?})").replace("(None)", "")
            }
            Expr::Literal(literal) => format!("{literal:?}").replace("(None)", ""),
            Expr::Local(local) => self.local(local.0),
            Expr::Path(Path::Item { def, args }) => self.types.applied(*def, args),
            Expr::Path(Path::Constructor(path)) => self.variant(*path),
            Expr::Path(Path::Member { self_ty, name }) => {
                format!("<{}>::{}{}", ty(*self_ty), name.name, turbofish(&name.args))
            }
            Expr::Path(Path::ConstParam(of)) => format!("const<{}>", ty(*of)),
            Expr::Call { callee, args } => format!("{}({})", expr(callee), self.exprs(args)),
            Expr::MethodCall { receiver, method, args } => {
                format!("{}.{}{}({})", expr(receiver), method.name, turbofish(&method.args), self.exprs(args))
            }
            Expr::Field { base, name, .. } => format!("{}.{name}", expr(base)),
            Expr::Assign { target, value } => format!("{} = {}", expr(target), expr(value)),
            Expr::Destructure { target, value } => format!("{} := {}", self.pat(*target), expr(value)),
            Expr::Borrow { mutability: Mutability::Shared, place, .. } => format!("&{}", expr(place)),
            Expr::Borrow { place, .. } => format!("&mut {}", expr(place)),
            Expr::Cast { value, ty: target } => format!("{} as {}", expr(value), ty(*target)),
            Expr::Tuple(elements) => format!("({})", self.exprs(elements)),
            Expr::Repeat { value, length } => format!("[{}; {}]", expr(value), ty(*length)),
            Expr::Struct { path, fields, base } => {
                let fields = list(fields, |(name, value)| format!("{name}: {}", expr(value)));
                format!("{} {{ {fields}{} }}", self.variant(*path), self.after(", ..", *base))
            }
            Expr::Block { statements, tail } => {
                let statements: String = statements.iter().map(|statement| self.statement(statement)).collect();
                format!("{{{statements}{} }}", self.after(" ", *tail))
            }
            Expr::If { condition, then, otherwise } => {
                format!("if {} {}{}", expr(condition), expr(then), self.after(" else ", *otherwise))
            }
            Expr::Let { pat, value } => format!("let {} = {}", self.pat(*pat), expr(value)),
            Expr::Match { scrutinee, arms } => {
                let arms = list(arms, |arm| {
                    format!("{}{} => {}", self.pat(arm.pat), self.after(" if ", arm.guard), expr(&arm.body))
                });
                format!("match {} {{ {arms} }}", expr(scrutinee))
            }
            Expr::Loop(body) => format!("loop {}", expr(body)),
            Expr::Break { target, value } => format!("break {}{}", self.target(*target), self.after(" ", *value)),
            Expr::Continue { target } => format!("continue {}", self.target(*target)),
            Expr::Return(value) => format!("return{}", self.after(" ", *value)),
            Expr::Closure(closure) => {
                let prefix = [(closure.is_async, "async "), (closure.is_move, "move ")];
                let prefix: String = prefix.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)).collect();
                format!("{prefix}|{}| as {} {}", self.pats(&closure.params), ty(closure.signature), expr(&closure.body))
            }
            Expr::Async { is_move, body } => format!("async {}{}", if *is_move { "move " } else { "" }, expr(body)),
            Expr::Await(future) => format!("{}.await", expr(future)),
            Expr::Binary { op, left, right } => format!("{op:?}({}, {})", expr(left), expr(right)),
            other => format!("{other:?}"),
        }
    }

    fn statement(&self, statement: &Statement) -> String {
        match *statement {
            Statement::Let { pat, ty, value, otherwise } => {
                let ty = ty.map(|ty| format!(": {}", self.types.ty(ty))).unwrap_or_default();
                format!(" let {}{ty}{}{};", self.pat(pat), self.after(" = ", value), self.after(" else ", otherwise))
            }
            Statement::Expr { expr, has_semicolon } => {
                format!(" {}{}", self.expr(expr), if has_semicolon { ";" } else { "" })
            }
        }
    }

    fn positional(&self, fields: &Positional) -> String {
        let mut pats: Vec<_> = fields.pats.iter().map(|&pat| self.pat(pat)).collect();
        fields.rest_at.into_iter().for_each(|index| pats.insert(index, "..".into()));
        format!("({})", pats.join(", "))
    }

    fn pat(&self, id: PatId) -> String {
        match &self.body[id] {
            Pat::Unknown { reason, parts } => format!("{{{reason}}}({})", self.pats(parts)),
            Pat::Wildcard => "_".into(),
            Pat::Binding { local, by_ref, subpattern, .. } => {
                let inner = subpattern.map(|inner| format!(" @ {}", self.pat(inner))).unwrap_or_default();
                format!("{}{}{inner}", if by_ref.is_some() { "ref " } else { "" }, self.local(local.0))
            }
            Pat::Value(value) | Pat::Place(value) => format!("[{}]", self.expr(*value)),
            Pat::Range { start, end, .. } => format!("{}..{}", self.after("", *start), self.after("", *end)),
            Pat::Tuple(fields) => self.positional(fields),
            Pat::TupleStruct { path, fields } => format!("{}{}", self.variant(*path), self.positional(fields)),
            Pat::Struct { path, fields, .. } => {
                format!(
                    "{} {{ {} }}",
                    self.variant(*path),
                    list(fields, |(name, pat)| format!("{name}: {}", self.pat(*pat)))
                )
            }
            Pat::Slice { prefix, rest, suffix } => {
                format!("slice({}; {}; {})", self.pats(prefix), self.pats(rest.as_slice()), self.pats(suffix))
            }
            Pat::Ref { inner, .. } => format!("&{}", self.pat(*inner)),
            Pat::Or(alternatives) => format!("or({})", self.pats(alternatives)),
        }
    }
}
