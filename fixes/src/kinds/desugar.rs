//! `async fn f() { .. }` becomes `fn f() -> impl Future<Output = ()> + Send { async move { .. } }`, since an `async fn`
//! has no place for a bound.

use opaque_insight::captures;
use opaque_insight::items::follows_a_trait;
use opaque_solver::{DefId, Lang};
use opaque_typeck::CaptureMode;
use opaque_typeck::body::PatId;
use ra_ap_syntax::AstNode;
use ra_ap_syntax::ast::{self, HasName};

use super::naming;
use crate::context::{Body, Context};
use crate::library::Destructor;
use crate::syntax::{Edits, make};

pub(super) fn async_fn(cx: &Context<'_, '_>, edits: &mut Edits<'_>, opaque: DefId, bound: &str) -> Option<()> {
    let owner = cx.owner(opaque);
    let function = cx.function(owner)?;
    let future = cx.source.path_from(cx.program.lang_item(Lang::Future)?, owner)?;
    edits.delete_with_space(function.async_token()?);

    let mut returned = format!("impl {future}<Output = $0> + {bound}");
    let has_lifetimes = cx.program.generics(owner).params.iter().any(|param| param.is_lifetime());
    if has_lifetimes && cx.edition(owner) < 2024 && !follows_a_trait(cx, opaque) {
        let captured = captures::captured(cx, opaque);
        returned += &format!(" + {}", naming::name(cx, edits, owner, &captured)?.use_bound(&captured));
    }
    match function.ret_type().and_then(|it| it.ty()) {
        Some(output) => {
            edits.rewrite(output.syntax(), move |it| Some(make::element(&make::ty(&returned, &[it.as_node()?])?)))
        }
        None => {
            let arrow = make::return_type(&format!("-> {}", returned.replace("$0", "()")), &[])?;
            edits.insert_after(function.param_list()?.syntax(), [make::space(" "), make::element(&arrow)]);
        }
    }

    let Some(block) = function.body() else { return Some(()) };
    own_parameters(&cx.body(owner)?, edits, &function, &block)?;
    let (line, level) = (cx.sources.new_line_like(function.fn_token()?), cx.sources.indent_level(block.syntax()));
    edits.rewrite(block.syntax(), move |block| {
        let future = make::async_move(make::indented(block, &level).as_node()?)?;
        let contents = vec![make::space(&format!("{line}{level}")), make::element(&future), make::space(&line)];
        Some(make::element(&make::block(contents)?))
    });
    Some(())
}

/// An `async fn` owns every parameter, and drops the last one first. An async block owns only what it names, and drops
/// that in the order of naming, so it is made to begin with a `let` for each parameter whose drop can be seen.
fn own_parameters(
    body: &Body<'_, '_>,
    edits: &mut Edits<'_>,
    function: &ast::Fn,
    block: &ast::BlockExpr,
) -> Option<()> {
    let has_destructor =
        |&(pat, _): &(PatId, _)| body.ty(pat).is_some_and(|ty| body.destructor(ty) > Destructor::Trivial);
    let params = body.body.params.iter().copied().zip(function.param_list()?.syntax().children());
    let params: Vec<_> = params.filter(has_destructor).collect();
    let is_captured = |pat: PatId| {
        let mut captures = body.checked.captures.get(&body.body.root.into()).into_iter().flatten();
        body.bound_by(pat)
            .is_some_and(|local| captures.any(|it| it.name == body.name(local) && it.mode == CaptureMode::ByValue))
    };
    if matches!(params[..], [(only, _)] if is_captured(only)) {
        return Some(());
    }
    let list = block.stmt_list()?;
    let gap = list.syntax().first_child().map_or_else(|| make::space(" "), |first| body.cx.sources.gap_like(&first));
    for (nth, (_, param)) in params.into_iter().enumerate() {
        let pattern = ast::Param::cast(param).and_then(|param| param.pat());
        let statements = match &pattern {
            None => vec![make::statement("let _ = &self;", &[])?],
            Some(ast::Pat::IdentPat(plain)) if plain.ref_token().is_none() && plain.pat().is_none() => {
                plain.mut_token().into_iter().for_each(|token| edits.delete_with_space(token));
                vec![make::statement(&format!("let $0 = {};", plain.name()?), &[plain.syntax()])?]
            }
            Some(pattern) => {
                let name = body.fresh_name(&format!("_argument{nth}"));
                edits.replace(pattern, &make::pattern(&name)?);
                let owned = make::statement(&format!("let {name} = {name};"), &[])?;
                let parts = make::statement(&format!("let $0 = {name};"), &[pattern.syntax()])?;
                if matches!(pattern, ast::Pat::WildcardPat(_)) { vec![owned] } else { vec![owned, parts] }
            }
        };
        edits.insert_after(
            list.l_curly_token()?,
            Vec::from_iter(statements.iter().flat_map(|it| [gap.clone(), make::element(it)])),
        );
    }
    Some(())
}
