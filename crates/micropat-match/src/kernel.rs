//! The term that each distance sums, on 64 bytes of two rows at a time.
//!
//! Vectors are 64 bytes wide at every SIMD level, and no multiplication is fused with an addition,
//! so floats are rounded in the same order on every machine.

use fearless_simd::{f32x16, i8x64, i16x32, i32x16, prelude::*, u8x64};

/// The bytes in a vector.
pub const CHUNK: usize = 64;

/// The queries, and the gallery rows, in a square tile.
pub const SIDE: usize = 4;

/// The pairs of rows in a tile.
pub const TILE: usize = SIDE * SIDE;

/// A sum over two rows, to which zeros in both add nothing.
pub trait Kernel {
    /// Sixteen partial sums.
    type Sum<S: Simd>: SimdBase<S, ByteVector = u8x64<S>>;

    /// Whether the distance also needs each row's sum against itself.
    const NORMS: bool = false;

    /// Whether the odd lanes of every term are zero, and need not be added up.
    const EVEN_LANES_ONLY: bool = false;

    fn term<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> Self::Sum<S>;

    fn to_float<S: Simd>(sum: Self::Sum<S>) -> f32x16<S>;
}

macro_rules! kernels {
    ($(
        $(#[$doc:meta])*
        $name:ident($a:ident, $b:ident: $input:ident) -> $sum:ident $(where $flag:ident)? $term:block
    )*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Kernel for $name {
            type Sum<S: Simd> = $sum<S>;
            $(const $flag: bool = true;)?

            #[inline(always)]
            fn term<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> $sum<S> {
                let ($a, $b): ($input<S>, $input<S>) = (a.bitcast(), b.bitcast());
                $term
            }

            #[inline(always)]
            fn to_float<S: Simd>(sum: $sum<S>) -> f32x16<S> {
                kernels!(@float $sum sum)
            }
        }
    )*};
    (@float f32x16 $sum:ident) => { $sum };
    (@float i32x16 $sum:ident) => { $sum.to_float() };
}

kernels! {
    /// |a − b|
    Difference(a, b: f32x16) -> f32x16 {
        (a - b).abs()
    }

    /// (a − b)²
    Square(a, b: f32x16) -> f32x16 {
        (a - b) * (a - b)
    }

    /// (a − b)² / (a + b)
    ChiSquare(a, b: f32x16) -> f32x16 {
        (a - b) * ((a - b) / (a + b).max(f32::MIN_POSITIVE))
    }

    /// a b
    Product(a, b: f32x16) -> f32x16 where NORMS {
        a * b
    }

    /// |a − b|
    ByteDifference(a, b: u8x64) -> i32x16 where EVEN_LANES_ONLY {
        sum_differences(a, b)
    }

    /// (a − b)²
    ByteSquare(a, b: u8x64) -> i32x16 {
        let difference = widen(a.max(b) - a.min(b));
        sum_products(difference, difference)
    }

    /// a b
    ByteProduct(a, b: u8x64) -> i32x16 where NORMS {
        sum_products(widen(a), widen(b))
    }

    /// a b
    SignedProduct(a, b: i8x64) -> i32x16 where NORMS {
        sum_products(widen_signed(a), widen_signed(b))
    }

    /// a b, for a gallery whose norms are known
    SignedProductAlone(a, b: i8x64) -> i32x16 {
        sum_products(widen_signed(a), widen_signed(b))
    }
}

type Words<S> = (i16x32<S>, i16x32<S>);

#[inline(always)]
fn widen<S: Simd>(bytes: u8x64<S>) -> Words<S> {
    let (low, high) = bytes.widen();
    (low.bitcast(), high.bitcast())
}

/// The even bytes and the odd ones: shifts are cheaper than moving bytes between lanes.
#[inline(always)]
fn widen_signed<S: Simd>(bytes: i8x64<S>) -> Words<S> {
    let pairs: i16x32<S> = bytes.bitcast();
    ((pairs << 8) >> 8, pairs >> 8)
}

#[inline(always)]
fn sum_products<S: Simd>(a: Words<S>, b: Words<S>) -> i32x16<S> {
    a.0.pairwise_dot_product(b.0) + a.1.pairwise_dot_product(b.1)
}

/// Σ |a − b| of each eight bytes, in the even lanes. x86 has an instruction for it, which the compiler misses.
#[inline(always)]
fn sum_differences<S: Simd>(a: u8x64<S>, b: u8x64<S>) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{
            __m128i, __m256i, __m512i, _mm_sad_epu8, _mm256_sad_epu8, _mm512_sad_epu8,
        };

        use fearless_simd::{i32x4, i32x8, kernel, u8x16};

        kernel!(
            #[inline(always)]
            fn whole(token: Avx512, a: __m512i, b: __m512i) -> __m512i {
                _mm512_sad_epu8(a, b)
            }
        );
        kernel!(
            #[inline(always)]
            fn half(token: Avx2, a: __m256i, b: __m256i) -> __m256i {
                _mm256_sad_epu8(a, b)
            }
        );
        kernel!(
            #[inline(always)]
            fn quarter(token: Sse2, a: __m128i, b: __m128i) -> __m128i {
                _mm_sad_epu8(a, b)
            }
        );

        let simd = a.token();
        if let Some(token) = simd.level().as_avx512() {
            return whole(token, a.into(), b.into()).simd_into(simd);
        }
        if let Some(token) = simd.level().as_avx2() {
            let (a, b) = (a.split(), b.split());
            let low = i32x8::simd_from(simd, half(token, a.0.into(), b.0.into()));
            let high = i32x8::simd_from(simd, half(token, a.1.into(), b.1.into()));
            return low.combine(high);
        }
        if let Some(token) = simd.level().as_sse2() {
            let (a, b) = (a.split(), b.split());
            let (a, b) = ((a.0.split(), a.1.split()), (b.0.split(), b.1.split()));
            let sum = |a: u8x16<S>, b: u8x16<S>| {
                i32x4::simd_from(simd, quarter(token, a.into(), b.into()))
            };
            let low = sum(a.0.0, b.0.0).combine(sum(a.0.1, b.0.1));
            return low.combine(sum(a.1.0, b.1.0).combine(sum(a.1.1, b.1.1)));
        }
    }
    let pairs = (a.max(b) - a.min(b)).pairwise_widening_add();
    pairs.pairwise_widening_add().pairwise_widening_add().bitcast()
}
