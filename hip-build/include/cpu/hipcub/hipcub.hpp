#error "the cpu platform has no hipCUB"
