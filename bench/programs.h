/* Jobs of several calls, written once so that Brook and the peers make the same ones. The includer
   defines the types Array and Operands, the four steps, take_temporary, drop_temporary and
   host_result. The size's k counts the calls or the iterations. */

static void chain_in_place_program(const Operands *o, Size n)
{
    for (int i = 0; i < n.k; i++)
        saxpy_step(3, (Array)o->in[0], (Array)o->out, (Array)o->out, n);
}

static void chain_program(const Operands *o, Size n)
{
    Array y = (Array)o->in[1];
    for (int i = 0; i < n.k; i++) {
        Array next = i + 1 < n.k ? take_temporary(o, i % 2) : (Array)o->out;
        saxpy_step(3, (Array)o->in[0], y, next, n);
        if (i > 0)
            drop_temporary(y);
        y = next;
    }
}

static float inner_product(const Operands *o, Array a, Array b, Size n)
{
    Array products = take_temporary(o, 0);
    product_step(a, b, products, n);
    float total = sum_step(products, n);
    drop_temporary(products);
    return total;
}

static void dot_program(const Operands *o, Size n)
{
    *host_result(o) = inner_product(o, (Array)o->in[0], (Array)o->in[1], n);
}

/* Solves A x = A u for the input u, from x = 0, so the right answer is the input. */
static void conjugate_gradients_program(const Operands *o, Size n)
{
    Array u = (Array)o->in[0], x = (Array)o->out;
    Array residual = (Array)o->work[1], direction = (Array)o->work[2], image = (Array)o->work[3];
    saxpy_step(-1, u, u, x, n);
    diffuse_step(u, residual, n);
    diffuse_step(u, direction, n);
    float norm = inner_product(o, residual, residual, n);
    for (int i = 0; i < n.k; i++) {
        diffuse_step(direction, image, n);
        float length = norm / inner_product(o, direction, image, n), last_norm = norm;
        saxpy_step(length, direction, x, x, n);
        saxpy_step(-length, image, residual, residual, n);
        norm = inner_product(o, residual, residual, n);
        saxpy_step(norm / last_norm, direction, residual, direction, n);
    }
}
