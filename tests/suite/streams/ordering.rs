//! Filters, sorts, histograms and scatters.

use std::cmp::Reverse;
use std::iter::repeat;

use fastrand::Rng;
use fragcl::stream::{Function, Integer, Stream};
use fragcl::{Arithmetic, Device, Profile, Result};

use super::{Case, assert_holds, drivers, for_all};

#[test]
fn filters_keep_the_order() {
    for_all(4_000, |case| {
        let (items, stream) = case.items(|rng| rng.i32(-1000..1000))?;
        for limit in [-1000, -980, 0, 1000] {
            let selection = stream.enumerate()?.filter(Function::expression("y < limit").with("limit", limit))?;
            let kept: Vec<_> = (0..).zip(items.iter().copied()).filter(|&(_, item)| item < limit).collect();
            assert_eq!(selection.count().get()? as usize, kept.len());
            assert_eq!(selection.to_vec()?, kept);
            assert_holds(selection.padded(), kept.into_iter().chain(repeat((0, 0))).take(case.len));
        }
        // Any value but 0 is true, as in C.
        let (selection, kept) = (stream.filter("x & 256")?, items.iter().copied().filter(|item| item & 256 != 0));
        assert_holds(&selection.trimmed()?, kept.clone());
        assert_holds(&selection.padded_with(-1)?, kept.chain(repeat(-1)).take(case.len));
        Ok(())
    });
}

#[test]
fn floats_sort_in_total_order_and_keep_their_bits() {
    let special = [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::from_bits(0x7f80_0001), -f32::NAN, 1e-42];
    for_all(3_000, |case| {
        let (mut items, stream) =
            case.items(|rng| special.get(rng.usize(..30)).copied().unwrap_or(f32::from_bits(rng.u32(..))))?;
        items.sort_by(f32::total_cmp);
        let bits = |items: Vec<f32>| Vec::from_iter(items.into_iter().map(f32::to_bits));
        assert_eq!(bits(stream.sort()?.to_vec()?), bits(items));
        Ok(())
    });
}

#[test]
fn a_sort_by_a_function_is_stable() {
    for_all(200, |case| {
        let (mut items, stream) = case.items(|rng| [rng.i32(-5..5), rng.i32(..)])?;
        items.sort_by_key(|item| Reverse(item[0]));
        assert_holds(&stream.sort_by("x.x > y.x")?, items);
        Ok(())
    });
}

#[test]
fn a_sort_by_key_is_stable() {
    for_all(500, |case| {
        let (keys, by) = case.items(|rng| rng.u8(..20))?;
        let (values, stream) = case.items(|rng| rng.u64(..))?;
        let mut pairs: Vec<_> = keys.into_iter().zip(values).collect();
        pairs.sort_by_key(|pair| pair.0);
        assert_holds(&by.zip(&stream)?.sort_by_key(&by)?, pairs);
        Ok(())
    });
}

#[test]
fn histograms_count_what_is_inside() {
    for_all(3_000, |case| {
        for bins in [0, case.rng.u32(1..30)] {
            let (items, stream) = case.items(|rng| if rng.u8(..8) == 0 { rng.u32(..) } else { rng.u32(..=bins) })?;
            let count = |bin| items.iter().filter(|&&item| item == bin).count() as u32;
            assert_holds(&stream.histogram(bins as usize)?, (0..bins).map(count));
        }
        Ok(())
    });
}

#[test]
fn histograms_take_any_integer() {
    fn check<T: Integer + Into<i128>>(case: &mut Case, item: impl FnMut(&mut Rng) -> T) -> Result<()> {
        let (items, stream) = case.items(item)?;
        let count = |bin| items.iter().filter(|&&item| item.into() == bin).count() as u32;
        assert_holds(&stream.histogram(300)?, (0..300).map(count));
        Ok(())
    }
    for_all(1_000, |case| {
        check(case, |rng| rng.u8(..))?;
        check(case, |rng| rng.i8(..))?;
        check(case, |rng| rng.u16(..400))?;
        check(case, |rng| rng.i16(-400..400))?;
        check(case, |rng| rng.i32(-400..400))?;
        // The low word of a large item looks like a bin.
        check(case, |rng| rng.u64(..400) | rng.u64(..2) << 32)?;
        check(case, |rng| rng.i64(0..400) | rng.i64(-1..=1) << 40)
    });
}

#[test]
fn rows_and_computed_indices_keep_the_order() {
    for_all(900, |case| {
        let (width, height) = case.matrix();
        let (items, stream) = case.items(|rng| rng.u8(..))?;
        let rows = stream.reshape(width, height)?;
        assert_holds(&rows.filter("x > 99")?.trimmed()?, items.iter().copied().filter(|&item| item > 99));
        let indices = Stream::indices(case.device, case.len)?.map("x % 5")?.reshape(width, height)?;
        let last = |place| items.iter().skip(place).step_by(5).next_back().copied().unwrap_or(7);
        assert_holds(&rows.scatter(&indices, &Stream::repeat(case.device, 7, 5)?)?, (0..5).map(last));
        Ok(())
    });
}

#[test]
fn in_a_scatter_the_last_item_wins() {
    for_all(400, |case| {
        let places = case.rng.u32(..=case.len as u32) + 1;
        let (items, stream) = case.items(|rng| rng.i16(..))?;
        let (indices, at) = case.items(|rng| if rng.u8(..8) == 0 { rng.u32(..) } else { rng.u32(..=places) })?;
        case.len = places as usize;
        let (mut expected, onto) = case.items(|rng| rng.i16(..))?;
        for (index, item) in indices.into_iter().zip(items).filter(|&(index, _)| index < places) {
            expected[index as usize] = item;
        }
        assert_holds(&stream.scatter(&at, &onto)?, expected);
        Ok(())
    });
}

#[test]
fn long_streams_have_gaps_of_any_length() {
    const BINS: usize = 16_387;
    let items: Vec<u32> = (0..140_001u32).map(|at| (at / 3).pow(2) / 1021 % 20_000).collect();
    let mut counts = vec![0; 20_000];
    items.iter().for_each(|&item| counts[item as usize] += 1);
    for device in drivers() {
        let stream = Stream::upload(&device, &items).unwrap();
        let kept = stream.filter("x < 900").unwrap().to_vec().unwrap();
        assert!(kept.iter().eq(items.iter().filter(|&&item| item < 900)));
        assert_holds(&stream.histogram(BINS).unwrap(), counts[..BINS].iter().copied());
    }
}

#[test]
fn an_operator_that_is_beyond_the_gpu_is_refused_by_name() {
    let device = Device::reference(
        Profile { limits: fragcl::Limits { instructions: Some(4), ..fragcl::Limits::GLES2 }, ..Profile::GLES2 },
        Arithmetic::IEEE,
    );
    let items = Stream::upload(&device, &[1u32; 1000]).unwrap();
    // The host would take a shorter stream, and the GPU would have next to nothing to do for a stored one.
    let items = items.map::<u32>("x * x % 1001").unwrap();
    for (operator, message) in [
        ("filter", super::message(items.filter("x > 0"))),
        ("sort", super::message(items.sort())),
        ("histogram", super::message(items.histogram(100))),
    ] {
        assert!(message.contains(&format!("`{operator}` is refused: this kernel does not fit")), "{message}");
        assert!(!message.contains("<stream>"), "{message}");
    }
}
