//! A length that comes from the arrays cannot be set.

fn lengthen(fields: &mut hip_conformance::declarations::Fields<'_>) {
    fields.n += 1;
}

fn main() {
    let _ = lengthen;
}
