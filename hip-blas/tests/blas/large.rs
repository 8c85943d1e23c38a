use hip_blas::{Diagonal, Side, Transpose, Triangle, gemm, trsm};

use crate::stream;

#[test]
#[ignore = "needs a card with 20 GB"]
fn more_rows_than_an_int_holds() {
    let (stream, rows) = (stream(), (1 << 31) + 5);
    let [mut a, mut c] = [(); 2].map(|()| stream.zeros_dense::<f32>(rows, 1).unwrap());
    let marks = [0, (1 << 30) - 1, 1 << 30, 1 << 31, rows - 1];
    for row in marks {
        a.row_mut(row).unwrap().fill(2.0).unwrap();
    }
    let mut one = stream.upload(&[3.0f32]).unwrap().into_matrix(1, 1).unwrap();
    gemm(1.0, &a, &one, 0.0, &mut c).unwrap();
    assert_eq!(marks.map(|row| c.get(row, 0).unwrap()), [6.0; 5]);

    gemm(1.0, a.t(), &c, 1.0, &mut one).unwrap();
    assert_eq!(one.to_vec().unwrap(), [63.0]);

    let solved = trsm(Side::Right, Triangle::Lower, Diagonal::Unit, 1.0, &one, &mut c);
    if hip_rt::PLATFORM != "cpu" {
        assert!(solved.unwrap_err().to_string().contains("the library takes at most"));
    }
}
