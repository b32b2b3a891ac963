trait Plain {}
trait Forever: 'static {}
trait Within<'w>: 'w {}
trait Numbers: Iterator<Item = u8> {}
struct Owner<T: ?Sized>(*const T);
struct Borrower<'b, T: ?Sized + 'b>(&'b T);

fn defaults<'a>(_: Owner<dyn Plain>, _: &'a dyn Plain, _: &'a Owner<dyn Plain>, _: Borrower<'a, dyn Plain>) {}
//= signature: (Owner<dyn('static, Plain)>, &'a dyn('a, Plain), &'a Owner<dyn('static, Plain)>, Borrower<'a, dyn('a, Plain)>) -> ()
fn from_trait<'a>(_: &'a dyn Forever, _: Owner<dyn Within<'a>>) {}
//= signature: (&'a dyn('static, Forever), Owner<dyn('a, Within<'a>)>) -> ()
fn elided(x: &u8) -> Owner<dyn Plain + '_> { loop {} }
//= signature: (&'_0 u8) -> Owner<dyn('_0, Plain)>

type Ordered = dyn Send + Numbers;
//= type: dyn('static, Numbers, Iterator::Item = u8, Send)
type Callback = dyn FnMut(&u8) -> &dyn Plain;
//= type: dyn('static, FnMut<(&'^0.0 u8)>, FnOnce::Output<(&'^0.0 u8)> = &'^0.0 dyn('^0.0, Plain))
type Deep = for<'a> fn(&'a dyn Fn(&'a u8, &u8));
//= type: fn(&'^0.0 dyn('^0.0, Fn<(&'^1.0 u8, &'^0.0 u8)>, FnOnce::Output<(&'^1.0 u8, &'^0.0 u8)> = ())) -> ()
type Bare<'a> = &'a Plain;
//= type: &'a dyn('a, Plain)

fn in_body() { let _: Owner<dyn Plain>; }
//= body: || { let _: Owner<dyn('?, Plain)>; }
