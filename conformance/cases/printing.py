"""printf from kernels."""
from .isolation import case
from .kit import printed, require


@case
def printf_formats() -> None:
    got = printed(r"""kernel void k(global uint *v) {
        printf("%5d|%-4u|%#x|%c|%s|%%\n", -42, v[0] + 7, 255, 'z', "text");
        printf("%ld %.3f %e\n", -(1L << 40), 2.5f, 1024.0f);
        printf("%v2hhd %v3hd %.1v4hlf %v8ld\n", (char2)(1, -2), (short3)(3, 4, -5), (float4)(0.5f, 1, 2, 3),
               (long8)(1, 2, 3, 4, 5, 6, 7, 1L << 33));
    }""", 1, 1)
    want = ["  -42|7   |0xff|z|text|%", f"{-2**40} 2.500 1.024000e+03",
            f"1,-2 3,4,-5 0.5,1.0,2.0,3.0 1,2,3,4,5,6,7,{2**33}"]
    require(got == want, f"printed {got}")


@case
def printf_from_some_work_items() -> None:
    got = printed(r"""kernel void k(global uint *v) {
        if (v[GID] % 5 == 0) printf("item %u\n", v[GID]);
        SYNC;
        if (LID == 0) printf("group %u\n", (uint)get_group_id(0));
    }""", 128, 32)
    want = [f"item {i}" for i in range(0, 128, 5)] + [f"group {i}" for i in range(4)]
    require(sorted(got) == sorted(want), f"printed {len(got)} lines for {len(want)}: {got}")
