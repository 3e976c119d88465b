//! Compares the processor's best implementation and the portable one with plain definitions of the
//! operations, which work on one byte or bit at a time.

use std::array::from_fn;

use rand::RngExt;

use super::{Bytes, InstructionSet, Simd, dispatch};
use crate::random::{self, Random};

fn on_every_path(check: impl Fn(InstructionSet, &mut Random)) {
    for path in InstructionSet::all() {
        let mut random = random::stream("simd", 0, 0, 0);
        (0..20_000).for_each(|_| check(path, &mut random));
    }
}

/// Draws a random vector. Most draws keep only a few bits of each byte, so that equal bytes and
/// small indices are common.
fn operand(random: &mut Random) -> Bytes {
    let kept = [0x03, 0x07, 0x0f, 0x81, 0xff][random.random_range(0..5)];
    Bytes::new(from_fn(|_| random.random::<u8>() & kept))
}

fn check_vectors(s: impl Simd, a: Bytes, b: Bytes, number: u32) {
    let x = a.bytes();
    let y = b.bytes();
    let bytewise = |operation: fn(u8, u8) -> u8| from_fn(|i| operation(x[i], y[i]));
    assert_eq!(*s.splat(number as u8).bytes(), [number as u8; 32]);
    assert_eq!(*s.and(a, b).bytes(), bytewise(|a, b| a & b));
    assert_eq!(*s.or(a, b).bytes(), bytewise(|a, b| a | b));
    assert_eq!(*s.xor(a, b).bytes(), bytewise(|a, b| a ^ b));
    assert_eq!(*s.add(a, b).bytes(), bytewise(u8::wrapping_add));
    assert_eq!(*s.sub(a, b).bytes(), bytewise(u8::wrapping_sub));
    assert_eq!(*s.min(a, b).bytes(), bytewise(u8::min));
    assert_eq!(*s.select(s.splat(0x0f), a, b).bytes(), bytewise(|a, b| a & 0x0f | b & 0xf0));

    let bits =
        |holds: &dyn Fn(usize) -> bool| (0..32).map(|i| u32::from(holds(i)) << i).sum::<u32>();
    assert_eq!(s.equal(a, b), bits(&|i| x[i] == y[i]));
    assert_eq!(s.greater(a, b), bits(&|i| x[i] as i8 > y[i] as i8));
    for bit in 0..8 {
        assert_eq!(s.bit_plane(a, bit), bits(&|i| x[i] >> bit & 1 == 1));
    }

    let shuffled = s.shuffle(a, s.and(b, s.splat(0x7f)));
    assert_eq!(*shuffled.bytes(), from_fn(|i| x[i & 16 | usize::from(y[i] & 15)]));
    let both = |index: u8| [x, y][usize::from(index / 32)][usize::from(index % 32)];
    assert_eq!(*s.lookup_32(&a, s.and(b, s.splat(31))).bytes(), y.map(|index| both(index % 32)));
    let looked_up = s.lookup_64(&[a, b], s.and(b, s.splat(63)));
    assert_eq!(*looked_up.bytes(), y.map(|index| both(index % 64)));
    assert_eq!(*s.least(a).bytes(), [*x.iter().min().unwrap(); 32]);
    let words = a.words();
    let counts = number.to_le_bytes().map(|byte| u64::from(byte % 64));
    assert_eq!(s.shift_left(a, counts).words(), from_fn(|i| words[i] << counts[i]));
    assert_eq!(s.shift_right(a, counts).words(), from_fn(|i| words[i] >> counts[i]));
    assert_eq!(s.rotate_words(a).words(), from_fn(|i| words[(i + 1) % 4]));
}

#[test]
fn vector_operations_do_what_they_say() {
    on_every_path(|path, random| {
        let a = operand(random);
        let b = operand(random);
        let number = random.random();
        dispatch!(path, |s| check_vectors(s, a, b, number));
    });
}

#[test]
fn bits_are_extracted_under_masks_of_every_width() {
    on_every_path(|path, random| {
        let (value, any): (u64, u64) = random.random();
        let narrow = any >> random.random_range(0..64);
        for mask in [0, !0, 1 << 63, any, narrow, !narrow, any & narrow, any | narrow] {
            let selected = (0..64).rev().filter(|bit| mask >> bit & 1 == 1);
            let packed = selected.fold(0, |packed, bit| packed << 1 | value >> bit & 1);
            assert_eq!(dispatch!(path, |s| s.extract_bits(value, mask)), packed, "{mask:#x}");
        }
    });
}

#[cfg(target_arch = "x86_64")]
#[test]
fn pext_is_avoided_on_amd_before_zen_3_and_nowhere_else() {
    for (processor, vendor, signature, is_slow) in [
        ("Excavator", b"AuthenticAMD", 0x66_0f01, true),
        ("Zen 2", b"AuthenticAMD", 0x83_0f10, true),
        ("Dhyana", b"HygonGenuine", 0x90_0f01, true),
        ("Zen 3", b"AuthenticAMD", 0xa0_0f11, false),
        ("Zen 5", b"AuthenticAMD", 0xb0_0f21, false),
        ("Haswell", b"GenuineIntel", 0x03_06c3, false),
    ] {
        assert_eq!(super::avx2::has_slow_pext(vendor, signature), is_slow, "{processor}");
    }
}
