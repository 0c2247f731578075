//! Images with slices, and images over buffers.

use std::ptr::{null, null_mut};

use opencl_sys as cl;

use super::{ADD, Handle, Host, set_argument};

const INTEGERS: cl::cl_image_format =
    cl::cl_image_format { image_channel_order: cl::CL_R, image_channel_data_type: cl::CL_SIGNED_INT32 };

fn description(image_type: u32, [width, height, depth, layers]: [usize; 4]) -> cl::cl_image_desc {
    cl::cl_image_desc {
        image_type,
        image_width: width,
        image_height: height,
        image_depth: depth,
        image_array_size: layers,
        // SAFETY: the struct holds integers and one pointer, which may be null.
        ..unsafe { std::mem::zeroed() }
    }
}

fn sizes(image: Handle) -> [usize; 6] {
    let extents = [cl::CL_IMAGE_WIDTH, cl::CL_IMAGE_HEIGHT, cl::CL_IMAGE_DEPTH, cl::CL_IMAGE_ARRAY_SIZE];
    let names = [&extents[..], &[cl::CL_IMAGE_ROW_PITCH, cl::CL_IMAGE_SLICE_PITCH]].concat();
    std::array::from_fn(|index| bytemuck::pod_read_unaligned(&query!(clGetImageInfo(image, names[index]))))
}

#[test]
fn slices_keep_their_pitches_on_the_host() {
    let host = Host::new();
    for (image_type, expected) in
        [(cl::CL_MEM_OBJECT_IMAGE3D, [2, 2, 3, 0, 12, 36]), (cl::CL_MEM_OBJECT_IMAGE2D_ARRAY, [2, 2, 0, 3, 12, 36])]
    {
        let mut lent = Vec::from_iter(0..27i32);
        let start = lent.as_mut_ptr();
        let pitched =
            cl::cl_image_desc { image_row_pitch: 12, image_slice_pitch: 36, ..description(image_type, [2, 2, 3, 3]) };
        let image =
            create!(clCreateImage(host.context, cl::CL_MEM_USE_HOST_PTR, &INTEGERS, &pitched, start.cast())).unwrap();
        assert_eq!(sizes(image), expected);
        assert_eq!(query!(clGetMemObjectInfo(image, cl::CL_MEM_TYPE)), image_type.to_ne_bytes());

        let (queue, origin, part, zero, all) = (host.queue, [1, 0, 1], [1, 2, 2], [0; 3], [2, 2, 3]);
        let [origin, part, zero, all] = [&origin, &part, &zero, &all].map(|triple| triple.as_ptr());
        let (values, packed) = ([-1, -2, 0, -3, -4], host.buffer(&[0; 12]));
        ok!(clEnqueueWriteImage(queue, image, 1, origin, part, 4, 12, values.as_ptr() as _, 0, null(), null_mut()));
        ok!(clEnqueueCopyImageToBuffer(queue, image, packed, zero, all, 0, 0, null(), null_mut()));
        assert_eq!(host.read(packed), [0, 1, 3, 4, 9, -1, 12, -2, 18, -3, 21, -4]);

        let (read, mut row, mut slice) = (cl::CL_MAP_READ, 0, 0);
        let mapped = create!(clEnqueueMapImage(
            queue,
            image,
            1,
            read,
            origin,
            part,
            &mut row,
            &mut slice,
            0,
            null(),
            null_mut()
        ));
        assert_eq!((mapped, row, slice), (Ok(start.wrapping_add(10).cast()), 12, 36));
        assert_eq!([lent[10], lent[13], lent[19], lent[22]], [-1, -2, -3, -4]);
    }
}

#[test]
fn the_layers_of_a_1d_array_are_slices() {
    let (host, mut layers) = (Host::new(), [1, 2, 0, 3, 4, 0, 5, 6]);
    let pitched =
        cl::cl_image_desc { image_slice_pitch: 12, ..description(cl::CL_MEM_OBJECT_IMAGE1D_ARRAY, [2, 0, 0, 3]) };
    let (flags, start) = (cl::CL_MEM_COPY_HOST_PTR, layers.as_mut_ptr().cast());
    let image = create!(clCreateImage(host.context, flags, &INTEGERS, &pitched, start)).unwrap();
    assert_eq!(sizes(image), [2, 0, 0, 3, 8, 8]);
    let (origin, part, mut values) = ([1, 1, 0], [1, 2, 1], [0; 3]);
    let to = values.as_mut_ptr().cast();
    ok!(clEnqueueReadImage(host.queue, image, 1, origin.as_ptr(), part.as_ptr(), 0, 8, to, 0, null(), null_mut()));
    assert_eq!(values, [4, 0, 6]);
}

#[test]
fn an_image_over_a_buffer_shares_its_bytes() {
    let host = Host::new();
    let (whole, region) = (host.buffer(&[1, 2, 3, 4, 5]), cl::cl_buffer_region { origin: 4, size: 16 });
    let buffer =
        create!(clCreateSubBuffer(whole, 0, cl::CL_BUFFER_CREATE_TYPE_REGION, (&raw const region).cast())).unwrap();
    let over = |width| {
        let over = cl::cl_image_desc { buffer, ..description(cl::CL_MEM_OBJECT_IMAGE1D_BUFFER, [width, 0, 0, 0]) };
        create!(clCreateImage(host.context, 0, &INTEGERS, &over, null_mut()))
    };
    assert_eq!(over(5), Err(cl::CL_INVALID_IMAGE_SIZE));
    let image = over(3).unwrap();
    assert_eq!(query!(clGetImageInfo(image, cl::CL_IMAGE_BUFFER)), (buffer as usize).to_ne_bytes());
    host.launch(host.kernel(ADD, c"add"), 5, whole, 10, &[]).unwrap();

    let source = c"kernel void k(global int *out, int scale, read_only image1d_buffer_t image) {
        out[get_global_id(0)] = scale * read_imagei(image, (int)get_global_id(0)).x;
    }";
    let (kernel, out) = (host.kernel(source, c"k"), host.buffer(&[0; 3]));
    let flat = create!(clCreateImage2D(host.context, 0, &INTEGERS, 3, 1, 0, null_mut())).unwrap();
    let of_another_type = call!(clSetKernelArg(kernel, 2, size_of::<Handle>(), (&raw const flat).cast()));
    assert_eq!(of_another_type, cl::CL_INVALID_MEM_OBJECT);
    set_argument(kernel, 2, image);
    host.launch(kernel, 3, out, 2, &[]).unwrap();
    assert_eq!(host.read(out), [24, 26, 28]);
}

#[test]
fn an_image_beyond_the_limits_is_refused() {
    let context = Host::new().context;
    let volume =
        |size| create!(clCreateImage(context, 0, &INTEGERS, &description(cl::CL_MEM_OBJECT_IMAGE3D, size), null_mut()));
    assert_eq!(volume([1, 1, 0, 1]), Err(cl::CL_INVALID_IMAGE_SIZE));
    assert_eq!(volume([1, usize::MAX, 2, 1]), Err(cl::CL_INVALID_IMAGE_SIZE));
    assert_eq!(volume([2048; 4]), Err(cl::CL_MEM_OBJECT_ALLOCATION_FAILURE));
}
