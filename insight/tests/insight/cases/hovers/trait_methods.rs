trait Polygon {
    fn sides(&self) -> /*^*/impl Copy;
    fn name(&self) -> /*^*/impl Copy {
        "polygon"
    }
}

struct Triangle;
impl Polygon for Triangle {
    fn sides(&self) -> impl Copy {
        3u8
    }
}

struct Square;
impl Polygon for Square {
    fn sides(&self) -> u64 {
        4
    }
    fn name(&self) -> impl Copy {
        's'
    }
}

fn caller<P: Polygon>(any: P) {
    Triangle./*^*/sides();
    Triangle./*^*/name();
    any./*^*/sides();
}
