// Lets the preprocessor choose: the second argument, counted after the arguments are expanded.
#pragma once

#define HIP_DETAIL_SECOND(...) HIP_DETAIL_SECOND_OF(__VA_ARGS__, , )
#define HIP_DETAIL_SECOND_OF(first, second, ...) second
