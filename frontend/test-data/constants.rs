const WIDTH: usize = 4;
const AREA: usize = WIDTH * WIDTH + (1 << 2);
const COMPUTED: usize = { let half = 21; half + half };
struct Buffer<const N: usize, const SIGNED: bool = false>;
struct Sizes;
impl Sizes { const SMALL: usize = 258u32 as u8 as usize; }

type Literal = ([u8; 3], Buffer<1, true>);
//= type: ([u8; 3], Buffer<1, Bool(true)>)
type Named = (Buffer<WIDTH>, [u8; AREA - 1], [u8; Sizes::SMALL]);
//= type: (Buffer<4, Bool(false)>, [u8; 19], [u8; 2])
type Interpreted = [u8; COMPUTED];
//= type: [u8; 42]
type OfSize = [u8; std::mem::size_of::<u32>()];
//= type: [u8; 4]

fn generic<const N: usize>(_: [u8; N], _: Buffer<{ N }>) -> usize { [0; N].first_chunk::<WIDTH>(); N }
//= generics: const N
//= signature: ([u8; N], Buffer<N, Bool(false)>) -> usize
//= body: |_, _| { [Int; N].first_chunk<4>(); const<usize> }
