package gcl.gpu.cuda;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUresult.CUDA_ERROR_NOT_READY;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventQuery;
import static jcuda.driver.JCudaDriver.cuEventRecord;

import gcl.gpu.driver.Event;
import java.util.function.IntSupplier;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/** A {@code CUevent} that is recorded in one stream. */
final class CuEvent implements Event {
  private final CuContext ctx;
  private final CUevent event = new CUevent();
  private final IntSupplier record;
  private final IntSupplier query;
  private boolean reached = true;

  CuEvent(CuContext ctx, CUstream stream) {
    this.ctx = ctx;
    ctx.call("cuEventCreate", () -> cuEventCreate(event, CU_EVENT_DISABLE_TIMING));
    query = () -> cuEventQuery(event);
    record = () -> cuEventRecord(event, stream);
  }

  @Override
  public void set() {
    ctx.call("cuEventRecord", record);
    reached = false;
  }

  @Override
  public boolean reached() {
    if (!reached) {
      int result = ctx.result(query);
      if (result != CUDA_ERROR_NOT_READY) {
        CuCalls.check("cuEventQuery", result);
        reached = true;
      }
    }
    return reached;
  }

  @Override
  public void close() {
    ctx.call("cuEventDestroy", () -> cuEventDestroy(event));
  }
}
